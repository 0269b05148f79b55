/* The summary's comparison with the baseline. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "common/write/summary/sections.h"

enum {
    LISTED_CHANGES = 20
};

/* The baseline's clock may be finer than this run's. */
static int decimals_for(const struct summary *summary, const struct comparison *comparison)
{
    const struct total_list *states = &comparison->before->lists[TOTALS_OF_STATES];
    bool microseconds = comparison->before->time % 1000 == 0;
    for (size_t i = 0; i < states->count; i++)
        microseconds &= states->items[i].amount % 1000 == 0;
    return microseconds ? summary->decimals : 9;
}

static struct short_text with_plus(struct short_text shown)
{
    return shown.text[0] == '-' ? shown : short_printf("+%s", shown.text);
}

static void put_run_time(const struct summary *summary, const struct comparison *comparison)
{
    const struct run_totals *before = comparison->before, *after = comparison->after;
    summary_put_name(summary, "Compared with ", before->name, "\n");
    output_printf(summary->output, "  run time  %s s before, %s s now: %s s, %s\n",
                  summary_seconds(summary, before->time).text, summary_seconds(summary, after->time).text,
                  with_plus(show_seconds(after->time - before->time, summary->decimals)).text,
                  show_change((uint64_t)before->time, (uint64_t)after->time).text);
    if (before->ranks != after->ranks) {
        output_printf(summary->output, "  ranks     %" PRIu64 " before, %" PRIu64 " now", before->ranks,
                      after->ranks);
        if (isfinite(comparison->scaling_efficiency))
            output_printf(summary->output, ": speed-up %.2f, scaling efficiency %.1f %%", comparison->speedup,
                          comparison->scaling_efficiency * 100);
        output_text(summary->output, "\n");
    }
    if (comparison->after_unknown)
        summary_put_name(summary, "  This run's true time is not known: ", comparison->after_unknown, "\n");
    if (comparison->before_unknown)
        summary_put_name(summary, "  The baseline's true time is not known: ", comparison->before_unknown,
                         "\n");
    for (size_t i = 0; i < before->flaws.count; i++) {
        const struct total *flaw = &before->flaws.items[i];
        summary_put_name(summary, "  A flaw of the baseline: ", flaw->name, ": ");
        output_printf(summary->output, "%s\n", show_whole(flaw->count).text);
    }
    if (strcmp(before->selection, after->selection) != 0)
        summary_put_name(summary, "  The baseline was saved with another selection: ",
                         *before->selection ? before->selection : "the whole trace", "\n");
}

static struct short_text percent_of(const char *plus, double fraction, const char *unit)
{
    double tenths = round(fraction * 1000) + 0.0; /* The sum turns -0 into 0. */
    return short_printf("%s%.1f %s", tenths < 0 ? "" : plus, tenths / 10, unit);
}

static void put_compared_efficiencies(const struct summary *summary, const struct comparison *comparison)
{
    if (!comparison->efficiency_count) {
        output_text(
            summary->output,
            "\nChanges in efficiency: none is known of both runs; a saved JSON needs --analyse too\n");
        return;
    }
    struct text_table table = {.name_first = true};
    table_heads(&table, "efficiency", (const char *[]){"before", "now", "change", NULL});
    for (size_t i = 0; i < comparison->efficiency_count; i++) {
        enum efficiency_kind kind = comparison->efficiencies[i];
        double before = comparison->before->efficiencies[kind], after = comparison->after->efficiencies[kind];
        table_row(&table, efficiency_names[kind].words);
        table_cell(&table, percent_of("", before, "%"));
        table_cell(&table, percent_of("", after, "%"));
        table_cell(&table, percent_of("+", after - before, "points"));
    }
    output_text(summary->output, "\nChanges in efficiency\n");
    table_write(&table, summary->output);
}

static void put_time_changes(const struct summary *summary, const struct time_changes *list,
                             const char *heading, const char *column)
{
    struct text_table table = {.name_first = true};
    bool lower_bound = false;
    for (const struct time_change *change = list->items; change < list->items + list->count; change++) {
        if (!change->before && !change->after)
            continue;
        if (!table.count)
            table_heads(&table, column, (const char *[]){"before", "now", "change", "relative", NULL});
        table_row(&table, short_printf("%s%s", change->name.words, change->lower_bound ? " *" : "").text);
        table_cell(&table, summary_seconds(summary, change->before));
        table_cell(&table, summary_seconds(summary, change->after));
        table_cell(&table, with_plus(show_seconds(change->after - change->before, summary->decimals)));
        table_cell(&table, show_change((__uint128_t)change->before, (__uint128_t)change->after));
        lower_bound |= change->lower_bound;
    }
    output_printf(summary->output, "\nChanges in %s%s\n", heading,
                  table.count   ? " (seconds)"
                  : list->count ? ": both runs have none"
                                : ": not known of both runs");
    table_write(&table, summary->output);
    if (lower_bound)
        output_text(summary->output, "* In one run at least, the true time may be larger.\n");
}

static struct short_text amount_of(const struct summary *summary, enum total_kind kind, __int128_t amount)
{
    return kind == TOTALS_OF_STATES ? show_seconds(amount, summary->decimals) : show_signed(amount);
}

static void add_change(const struct summary *summary, struct text_table *table, enum total_kind kind,
                       const struct change *change)
{
    const struct total *before = change->before, *after = change->after;
    bool usual = !*change->type || !strcmp(change->type, kind == TOTALS_OF_STATES ? "STATE" : "LINK");
    char *name = usual ? mem_printf("%s", change->name) : mem_printf("%s (%s)", change->name, change->type);
    table_row(table, name);
    free(name);
    table_cell(table, show_whole(before->count));
    table_cell(table, show_whole(after->count));
    table_cell(table, before->unknown ? SHORT_DASH : amount_of(summary, kind, (__int128_t)before->amount));
    table_cell(table, after->unknown ? SHORT_DASH : amount_of(summary, kind, (__int128_t)after->amount));
    bool known = !before->unknown && !after->unknown;
    table_cell(table, known ? with_plus(amount_of(summary, kind, change->amount)) : SHORT_DASH);
    table_cell(table, !before->count  ? (struct short_text){"new"}
                      : !after->count ? (struct short_text){"gone"}
                      : known         ? show_change(before->amount, after->amount)
                                      : SHORT_DASH);
}

static void put_changes(const struct summary *summary, const struct change_list *list, enum total_kind kind)
{
    static const char *const words[TOTAL_KINDS][4] = {
        {"states (exclusive seconds)", "state", "time before", "time now"},
        {"messages", "kind", "bytes before", "bytes now"},
        {"collectives", "operation", "sent before", "sent now"},
    };
    if (!list->count)
        return;
    struct text_table table = {.name_first = true};
    table_heads(&table, words[kind][1],
                (const char *[]){"count before", "count now", words[kind][2], words[kind][3], "change",
                                 "relative", NULL});
    for (size_t i = 0; i < MIN(list->count, LISTED_CHANGES); i++)
        add_change(summary, &table, kind, &list->items[i]);
    output_printf(summary->output, "\nChanges in %s\n", words[kind][0]);
    table_write(&table, summary->output);
    if (list->count > LISTED_CHANGES)
        output_printf(summary->output, "Not listed: %zu more; --format json lists them.\n",
                      list->count - LISTED_CHANGES);
}

void summary_put_comparison(const struct summary *summary)
{
    const struct comparison *comparison = summary->figures->comparison;
    if (!comparison)
        return;
    struct summary finer = *summary;
    finer.decimals = decimals_for(summary, comparison);
    put_run_time(&finer, comparison);
    if (summary->figures->writing->analysis) {
        put_compared_efficiencies(&finer, comparison);
        put_time_changes(&finer, &comparison->roles, "time by role", "role");
        put_time_changes(&finer, &comparison->waits, "waits", "wait");
    }
    for (enum total_kind kind = 0; kind < TOTAL_KINDS; kind++)
        put_changes(&finer, &comparison->lists[kind], kind);
    output_text(summary->output, "\n");
}
