#include "common/baseline/totals_writer.h"

#include "common/figures/figures.h"

static void *totals_open(struct writing *writing)
{
    return figures_open(writing, (struct figures_plan){.listed_states = 1});
}

static void totals_close(void *writer)
{
    struct figures *figures = writer;
    const struct writing *writing = figures->writing;
    struct gathered_run *run = writing->place;
    figures_finish(figures);
    run->totals = figures->totals;
    figures->totals = (struct run_totals){0};
    run->gathered = true;
    run->outlasts_to =
        writing->settings->to.unit != MOMENT_SHARE && writing->end + writing->rebased >= writing->window.to;
    figures_close(figures);
}

static const struct writer totals_writer = {
    .compares = true,
    .totals_only = true,
    .needs = FIGURES_NEEDS,
    .open = totals_open,
    .preview = figures_preview,
    .write = figures_add,
    .close = totals_close,
};

struct job_output gather_totals(struct gathered_run *run)
{
    return (struct job_output){&totals_writer, .place = run};
}
