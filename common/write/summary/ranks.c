/* The summary's tables of ranks. */
#include <inttypes.h>
#include <string.h>

#include "common/write/summary/sections.h"

enum {
    LISTED_RANKS = 32,
    LISTED_EXTREMES = 8
};

static bool any_message(const struct rank_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->rows[i].sent.count)
            return true;
    return false;
}

void summary_put_balance(const struct summary *summary)
{
    const struct balance *balance = &summary->figures->balance;
    if (!summary->figures->ranks.has_mpi)
        return;
    if (!balance->count) {
        output_text(summary->output, summary->figures->ranks.count || !summary->figures->tracks.timelines
                                         ? "\nImbalance: fewer than two ranks have states\n"
                                         : "\nImbalance: no timeline belongs to a rank\n");
        return;
    }
    int width = 0;
    for (size_t i = 0; i < balance->count; i++)
        width = MAX(width, (int)strlen(summary_seconds(summary, balance->rows[i].most).text));
    output_printf(summary->output, "\nImbalance between %zu ranks (seconds)\n  %-11s  %*s  %*s  %*s  %s\n",
                  balance->ranks, "time", width, "min", width, "mean", width, "max", "max over mean");
    for (const struct balance_row *row = balance->rows; row < balance->rows + balance->count; row++) {
        output_printf(summary->output, "  %-11s  %*s  %*s  %*s  %9" PRIu64 ".%" PRIu64 " %%", row->what,
                      width, summary_seconds(summary, row->least).text, width,
                      summary_seconds(summary, row->mean).text, width,
                      summary_seconds(summary, row->most).text, row->excess / 10, row->excess % 10);
        summary_put_name(summary, "  min on ", row->least_on->name, ",");
        summary_put_name(summary, " max on ", row->most_on->name, "\n");
    }
    if (balance->count <= BALANCE_IN_MPI && any_message(&summary->figures->ranks))
        output_text(
            summary->output,
            "No time is in a state known as an MPI call, so waiting for messages counts as outside MPI.\n");
}

static void add_rank(const struct summary *summary, struct text_table *table, const struct rank_row *row)
{
    int64_t time = row->outside_mpi + row->in_mpi;
    table_row(table, row->name);
    table_cell(table, summary_seconds(summary, row->timed ? time : -1));
    if (summary->figures->ranks.has_mpi) {
        table_cell(table, summary_seconds(summary, row->timed ? row->outside_mpi : -1));
        table_cell(table, summary_seconds(summary, row->timed ? row->in_mpi : -1));
        table_cell(table, show_percent((uint64_t)row->in_mpi, (uint64_t)time));
    }
    table_cell(table, show_whole(row->sent.count));
    table_cell(table, summary_bytes(&row->sent));
    table_cell(table, show_whole(row->received.count));
    table_cell(table, summary_bytes(&row->received));
}

/* Falling, with the ranks that have no times last. Ties stay in the order of the ranks. */
static int compare_by_work(const void *left, const void *right, void *defs)
{
    const struct rank_row *a = left, *b = right;
    if (a->timed != b->timed)
        return a->timed ? -1 : 1;
    if (a->outside_mpi != b->outside_mpi)
        return COMPARE(b->outside_mpi, a->outside_mpi);
    return compare_processes(defs, a->process, b->process);
}

static void add_extremes(const struct summary *summary, struct text_table *table)
{
    const struct rank_list *list = &summary->figures->ranks;
    struct rank_row *rows =
        memcpy(mem_zeroed(list->count, sizeof *rows), list->rows, list->count * sizeof *rows);
    qsort_r(rows, list->count, sizeof *rows, compare_by_work, (void *)summary->figures->writing->defs);
    size_t end = MAX(summary->figures->balance.ranks, 2 * (size_t)LISTED_EXTREMES);
    for (size_t i = 0; i < end; i++)
        if (i < LISTED_EXTREMES || i + LISTED_EXTREMES >= end)
            add_rank(summary, table, &rows[i]);
    free(rows);
}

void summary_put_ranks(const struct summary *summary)
{
    const struct rank_list *list = &summary->figures->ranks;
    if (!list->count || (!list->has_mpi && !any_message(list)))
        return;
    struct text_table table = {.name_first = true};
    table_heads(&table, "rank",
                list->has_mpi ? (const char *[]){"time", "outside MPI", "in MPI", "MPI share", "sent",
                                                 "bytes", "received", "bytes", NULL}
                              : (const char *[]){"time", "sent", "bytes", "received", "bytes", NULL});
    if (list->count > LISTED_RANKS)
        add_extremes(summary, &table);
    for (size_t i = 0; list->count <= LISTED_RANKS && i < list->count; i++)
        add_rank(summary, &table, &list->rows[i]);
    size_t unlisted = list->count - (table.count - 1);
    output_text(summary->output, "\nRanks (seconds, messages)\n");
    table_write(&table, summary->output);
    if (unlisted)
        output_printf(summary->output,
                      "These have the most and the least time%s; --format json lists the other %zu too.\n",
                      list->has_mpi ? " outside MPI" : "", unlisted);
}
