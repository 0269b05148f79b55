/* --format summary: a trace's figures as text for the terminal. */
#include <inttypes.h>

#include "common/figures/diagnostic_lines.h"
#include "common/write/summary/sections.h"

enum {
    LISTED_STATES = 10000
};

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void put_overview(const struct summary *summary)
{
    struct output *output = summary->output;
    const struct figures *figures = summary->figures;
    const struct track_list *list = &figures->tracks;
    const struct stats *stats = figures->stats;
    const char *comment = figures->writing->comment, *line;
    for (size_t length; text_next_line(&comment, &line, &length);)
        summary_put_text(summary, "Comment    ", line, length, "\n");
    output_printf(output, "Timelines  %zu in %zu rank%s", list->timelines, list->ranks, plural(list->ranks));
    if (list->devices)
        output_printf(output, ", %zu on GPUs", list->devices);
    output_printf(output, "\nSpan       %s s, from %s to %s\n",
                  summary_seconds(summary, figures->end - figures->start).text,
                  show_seconds(figures->start, summary->decimals).text,
                  show_seconds(figures->end, summary->decimals).text);
    output_printf(output, "States     %" PRIu64 " of %zu name%s\n", stats->states, stats->tally_count,
                  plural(stats->tally_count));
    output_printf(output, "Events     %" PRIu64 "\nCounters   %" PRIu64 " sample%s\n", stats->instants,
                  stats->samples, plural(stats->samples));
}

static void put_lines(const struct summary *summary, const char *heading, const char *if_none,
                      struct diagnostic_lines text)
{
    output_text(summary->output, text.count ? heading : if_none);
    for (size_t i = 0; i < text.count; i++)
        summary_put_name(summary, "  ", text.lines[i], "\n");
    diagnostic_lines_free(&text);
}

static void *summary_open(struct writing *writing)
{
    struct plain_names *plain = mem_zeroed(1, sizeof *plain);
    *plain = (struct plain_names){.defs = writing->defs, .layout = writing->layout};
    return figures_open(writing, (struct figures_plan){.plain = plain, .listed_states = LISTED_STATES});
}

static void summary_close(void *writer)
{
    struct figures *figures = writer;
    const struct writing *writing = figures->writing;
    figures_finish(figures);
    const struct summary summary = {figures, figures->plan.plain, writing->output, summary_decimals(figures)};
    summary_put_scaling(&summary);
    summary_put_comparison(&summary);
    summary_put_account(&summary);
    summary_put_findings(&summary);
    put_overview(&summary);
    summary_put_efficiencies(&summary);
    summary_put_analysis(&summary);
    summary_put_states(&summary);
    summary_put_shares(&summary);
    summary_put_paths(&summary);
    summary_put_messages(&summary);
    summary_put_collectives(&summary);
    summary_put_balance(&summary);
    summary_put_ranks(&summary);
    struct diagnostic_lines notes = harmless_lines_of(writing->diagnostics);
    put_lines(&summary, "\nFlaws\n", notes.count ? "\nFlaws: only harmless ones\n" : "\nFlaws: none\n",
              diagnostic_lines_of(writing->diagnostics));
    put_lines(&summary, "\nNotes\n", "", notes);
    figures_close(figures);
    plain_names_free(summary.plain);
    free(summary.plain);
}

const struct writer summary_writer = {
    .name = "summary",
    .suffixes = {".summary", ".txt"},
    .comments = true,
    .totals_only = true,
    .compares = true,
    .needs = FIGURES_NEEDS,
    .open = summary_open,
    .preview = figures_preview,
    .write = figures_add,
    .close = summary_close,
};
