#include "common/baseline/totals_writer.h"

#include "common/figures/figures.h"

static void *totals_open(struct writing *writing)
{
    const struct gathered_run *run = writing->place;
    for (struct run_totals *baseline = run->baselines; baseline; baseline = baseline->next)
        run_totals_set_unit(baseline, writing->defs->time_unit);
    return figures_open(writing, (struct figures_plan){.pairs = run->pairs != NULL, .listed_states = 1});
}

static uint64_t name_end(const struct writing *writing, struct pair_list *list, uint32_t end, bool of_ranks)
{
    if (!of_ranks)
        return pair_list_name(list, writing->layout->containers[end].name);
    const struct process *process = process_at(writing->defs, end);
    return pair_list_rank(process->application, process->rank);
}

/* Which thread of a process takes a task is a matter of timing, so links within a process count only in their
 * sum. */
static void list_pairs(const struct figures *figures, struct pair_list *list)
{
    const struct writing *writing = figures->writing;
    const struct container *containers = writing->layout->containers;
    uint32_t value = NONE;
    uint64_t kind = 0;
    for (const struct pair *pair = pairs_first(figures->pairs); pair; pair = pairs_next(figures->pairs)) {
        if (!pair->of_ranks && containers[pair->from].process != NONE &&
            containers[pair->from].process == containers[pair->to].process)
            continue;
        if (pair->value != value)
            kind = pair_list_name(list, value_at(writing->defs, value = pair->value)->name);
        pair_list_add(list, &(struct named_pair){kind, name_end(writing, list, pair->from, pair->of_ranks),
                                                 name_end(writing, list, pair->to, pair->of_ranks),
                                                 pair->of_ranks, pair->volume});
    }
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
    const struct settings *settings = writing->settings;
    run->outlasts_to = !settings->during.count && settings->to.unit != MOMENT_SHARE &&
                       writing->end + writing->rebased >= writing->window.to;
    if (run->pairs)
        list_pairs(figures, run->pairs);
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

struct gathered_run gathered_run_open(const struct job *job)
{
    return (struct gathered_run){
        .totals.selection = "",
        .pairs = job->settings->fail_on_change ? pair_list_open(job->files->diagnostics) : NULL};
}

struct job_output gather_totals(struct gathered_run *run)
{
    return (struct job_output){&totals_writer, .place = run};
}

void gathered_run_free(struct gathered_run *run)
{
    run_totals_free(&run->totals);
    pair_list_close(run->pairs);
}
