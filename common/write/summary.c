/* --format summary: a trace's figures as text for the terminal. */
#include <inttypes.h>
#include <string.h>

#include "common/figures/balance.h"
#include "common/figures/diagnostic_lines.h"
#include "common/figures/profile.h"
#include "common/figures/span.h"
#include "common/figures/text.h"
#include "common/io/output.h"
#include "common/model/writer.h"

enum {
    LISTED_STATES = 10000,
    TIME_COLUMNS = 6
};

struct summary {
    struct writing *writing;
    struct output *output;
    struct stats *stats;
    struct plain_names plain;
    int decimals; /* Enough for every time in the table of states to be exact. */
};

static void put_text(struct output *output, const char *text, size_t length)
{
    char *printable = text_printable(text, length, SIZE_MAX);
    output_text(output, printable);
    free(printable);
}

static void put_name(struct output *output, const char *before, const char *name, const char *after)
{
    output_text(output, before);
    put_text(output, name, strlen(name));
    output_text(output, after);
}

static void times_of(const struct profile_row *row, __int128_t times[TIME_COLUMNS])
{
    const __int128_t all[TIME_COLUMNS] = {(__int128_t)row->tally->inclusive,
                                          (__int128_t)row->tally->exclusive,
                                          row->least,
                                          row->median,
                                          row->p99,
                                          row->most};
    memcpy(times, all, sizeof all);
}

static int decimals_for(const struct profile *profile, struct span span)
{
    bool microseconds = span.start % 1000 == 0 && span.end % 1000 == 0;
    for (size_t i = 0; i < profile->count; i++) {
        __int128_t times[TIME_COLUMNS];
        times_of(&profile->rows[i], times);
        for (size_t column = 0; column < TIME_COLUMNS; column++)
            microseconds &= times[column] < 0 || times[column] % 1000 == 0;
    }
    return microseconds ? 6 : 9;
}

static struct figure seconds(const struct summary *summary, __int128_t time)
{
    return time < 0 ? (struct figure){"-"} : figure_seconds(time, summary->decimals);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void put_overview(const struct summary *summary, const struct track_list *list, struct span span)
{
    struct output *output = summary->output;
    const struct stats *stats = summary->stats;
    const char *comment = summary->writing->comment, *line;
    for (size_t length; text_next_line(&comment, &line, &length);) {
        output_text(output, "Comment    ");
        put_text(output, line, length);
        output_text(output, "\n");
    }
    output_printf(output, "Timelines  %zu in %zu rank%s", list->timelines, list->ranks, plural(list->ranks));
    if (list->devices)
        output_printf(output, ", %zu on GPUs", list->devices);
    output_printf(output, "\nSpan       %s s, from %s to %s\n", seconds(summary, span.end - span.start).text,
                  figure_seconds(span.start, summary->decimals).text,
                  figure_seconds(span.end, summary->decimals).text);
    output_printf(output, "States     %" PRIu64 " of %zu name%s\n", stats->states, stats->tally_count,
                  plural(stats->tally_count));
    output_printf(output, "Events     %" PRIu64 "\nCounters   %" PRIu64 " sample%s\n", stats->instants,
                  stats->samples, plural(stats->samples));
}

static void widen(int *width, const char *text)
{
    *width = MAX(*width, (int)strlen(text));
}

static void put_state_table(const struct summary *summary, const struct profile_row *rows, size_t count)
{
    static const char *const heads[TIME_COLUMNS] = {"inclusive", "exclusive", "min", "median", "p99", "max"};
    int count_width = (int)strlen("count"), widths[TIME_COLUMNS] = {0};
    __int128_t times[TIME_COLUMNS];
    for (size_t i = 0; i < count; i++) {
        widen(&count_width, figure_whole(rows[i].count).text);
        times_of(&rows[i], times);
        for (size_t column = 0; column < TIME_COLUMNS; column++)
            widen(&widths[column], seconds(summary, times[column]).text);
    }
    put_name(summary->output, "\nStates of type ", rows->type, " (seconds)\n");
    output_printf(summary->output, "  %*s", count_width, "count");
    for (size_t column = 0; column < TIME_COLUMNS; column++) {
        widen(&widths[column], heads[column]);
        output_printf(summary->output, "  %*s", widths[column], heads[column]);
    }
    output_text(summary->output, "  name\n");
    for (size_t i = 0; i < count; i++) {
        output_printf(summary->output, "  %*" PRIu64, count_width, rows[i].count);
        times_of(&rows[i], times);
        for (size_t column = 0; column < TIME_COLUMNS; column++)
            output_printf(summary->output, "  %*s", widths[column], seconds(summary, times[column]).text);
        put_name(summary->output, "  ", rows[i].name, "\n");
    }
}

static void put_states(const struct summary *summary, const struct profile *profile)
{
    bool estimated = false, lost = false;
    for (size_t start = 0, end = 0; start < profile->count; start = end) {
        for (; end < profile->count && profile->rows[end].type == profile->rows[start].type; end++) {
            estimated |= profile->rows[end].estimated;
            lost |= profile->rows[end].median < 0;
        }
        put_state_table(summary, profile->rows + start, end - start);
    }
    if (profile->unlisted)
        output_printf(summary->output,
                      "Not listed: %zu more, with less exclusive time; --match selects names.\n",
                      profile->unlisted);
    if (estimated)
        output_printf(summary->output, "Above a count of %d, median and p99 may be up to 0.4 %% short.\n",
                      DURATIONS_EXACT);
    if (lost)
        output_text(summary->output,
                    "A dash: too many names to keep their durations; --match selects some.\n");
}

static void put_messages(struct summary *summary)
{
    const struct stats *stats = summary->stats;
    if (!stats->traffic_count) {
        output_text(summary->output, "\nMessages: none\n");
        return;
    }
    output_printf(summary->output, "\nMessages\n  kind  %12s  %16s  %12s\n", "count", "bytes", "backward");
    for (const struct traffic *traffic = stats->traffic; traffic < stats->traffic + stats->traffic_count;
         traffic++) {
        const char *name = plain_value_name(&summary->plain, traffic->value);
        put_name(summary->output, "  ", name, "");
        output_printf(summary->output, "%*s  %12" PRIu64 "  %16s  %12" PRIu64 "\n",
                      4 - (int)MIN(strlen(name), 4), "", traffic->count,
                      traffic->sized ? figure_whole(traffic->bytes).text : "-", traffic->backward);
    }
}

static void put_balance(const struct summary *summary, const struct track_list *list)
{
    struct balance balance = balance_of(summary->stats, list);
    if (!balance.count) {
        output_text(summary->output, "\nImbalance: fewer than two ranks have states\n");
        return;
    }
    int width = 0;
    for (size_t i = 0; i < balance.count; i++)
        widen(&width, seconds(summary, balance.rows[i].most).text);
    output_printf(summary->output, "\nImbalance between %zu ranks (seconds)\n  %-11s  %*s  %*s  %*s  %s\n",
                  balance.ranks, "time", width, "min", width, "mean", width, "max", "max over mean");
    for (const struct balance_row *row = balance.rows; row < balance.rows + balance.count; row++) {
        output_printf(summary->output, "  %-11s  %*s  %*s  %*s  %9" PRIu64 ".%" PRIu64 " %%", row->what,
                      width, seconds(summary, row->least).text, width, seconds(summary, row->mean).text,
                      width, seconds(summary, row->most).text, row->excess / 10, row->excess % 10);
        put_name(summary->output, "  min on ", row->least_name, ",");
        put_name(summary->output, " max on ", row->most_name, "\n");
    }
}

static void put_flaws(const struct summary *summary)
{
    struct diagnostic_lines text = diagnostic_lines_of(summary->writing->diagnostics);
    output_text(summary->output, text.count ? "\nFlaws\n" : "\nFlaws: none\n");
    for (size_t i = 0; i < text.count; i++)
        put_name(summary->output, "  ", text.lines[i], "\n");
    diagnostic_lines_free(&text);
}

static void *summary_open(struct writing *writing)
{
    struct summary *summary = mem_zeroed(1, sizeof *summary);
    summary->writing = writing;
    summary->output = writing->output;
    summary->plain = (struct plain_names){.defs = writing->defs, .layout = writing->layout};
    summary->stats = stats_open(writing->defs, writing->layout);
    return summary;
}

static void summary_write(void *writer, const struct event *events, size_t count)
{
    stats_add(((struct summary *)writer)->stats, events, count);
}

static void summary_close(void *writer)
{
    struct summary *summary = writer;
    stats_finish(summary->stats);
    struct track_list list = track_list_of(summary->writing->layout, &summary->plain);
    struct profile profile = profile_of(summary->stats, LISTED_STATES, &summary->plain);
    struct span span = span_of(summary->writing);
    summary->decimals = decimals_for(&profile, span);

    put_overview(summary, &list, span);
    put_states(summary, &profile);
    put_messages(summary);
    put_balance(summary, &list);
    put_flaws(summary);

    profile_free(&profile);
    track_list_free(&list);
    stats_close(summary->stats);
    plain_names_free(&summary->plain);
    free(summary);
}

const struct writer summary_writer = {
    .name = "summary",
    .suffixes = {".summary", ".txt"},
    .comments = true,
    .open = summary_open,
    .write = summary_write,
    .close = summary_close,
};
