/* The summary's sections for --analyse. */
#include <inttypes.h>
#include <string.h>

#include "common/model/site.h"
#include "common/write/summary/sections.h"

enum {
    LISTED_RANK_ROWS = 32,
    LISTED_NAMES = 12,
    TOTAL = WAIT_KINDS, /* The last column of a table of waits. */
};

/* A row of times, for a rank or a name. */
struct row {
    uint32_t id; /* The rank's index, or else the order in which the names were met. */
    const char *name;
    uint32_t site;
    __int128_t times[WAIT_KINDS + 1];
};

struct rows {
    struct row *items;
    size_t count, capacity;
    struct map index;
    bool of_ranks;
    const char *const *columns; /* Their heads, if they are not the kinds of wait. */
};

static const struct analysis *analysis_of(const struct summary *summary)
{
    return summary->figures->writing->analysis;
}

static const char *name_of(const struct summary *summary, uint32_t value)
{
    return value == NONE ? "(outside any state)" : plain_value_name(summary->plain, value);
}

static void put_finding(const struct summary *summary, const struct finding *finding)
{
    summary_put_name(summary, "", finding->text, "\n");
    output_printf(summary->output, "     The worst of %" PRIu64 " (%s s", finding->count,
                  summary_seconds(summary, finding->worst.time).text);
    if (finding->worst.passed > finding->worst.time / 20)
        output_printf(summary->output, ", of which that rank passes on %s s",
                      summary_seconds(summary, finding->worst.passed).text);
    if (finding->worst.caller != NONE)
        summary_put_name(summary, ", called from ", name_of(summary, finding->worst.caller), "");
    output_printf(summary->output, "): %s\n", finding->options);
}

void summary_put_findings(const struct summary *summary)
{
    const struct analysis *analysis = analysis_of(summary);
    const struct account *account = summary->figures->writing->account;
    if (!analysis)
        return;
    struct any_finding findings[MAX_FINDINGS];
    size_t count = merge_findings(findings, analysis, account);
    if (count)
        output_text(summary->output, "Findings\n");
    else
        summary_put_name(
            summary, "Findings: none, since ",
            analysis->absent ? why_no_losses(account) : "no known wait costs 0.1 % of the ranks' time", "\n");
    for (size_t i = 0; i < count; i++) {
        output_printf(summary->output, "  %zu. ", i + 1);
        if (findings[i].loss)
            summary_put_loss(summary, findings[i].loss);
        else
            put_finding(summary, findings[i].wait);
    }
    if (analysis->clock_violations)
        output_printf(summary->output,
                      "  The clocks disagree in %" PRIu64 " messages or calls, so waits may be wrong%s.\n",
                      analysis->clock_violations, analysis->clocks_fixed ? "" : "; try --fix-clocks");
    output_text(summary->output, "\n");
}

static void put_kinds(const struct summary *summary)
{
    const struct analysis *analysis = analysis_of(summary);
    struct text_table table = {.name_first = true};
    table_heads(&table, "kind", (const char *[]){"calls", "time", "share of the run", NULL});
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        const struct waits *waits = &analysis->waits[kind];
        if (waits->absent)
            continue;
        table_row(&table, wait_names[kind].words);
        table_cell(&table, show_whole(waits->count));
        table_cell(&table, summary_seconds(summary, waits->time));
        table_cell(&table, show_percent((__uint128_t)waits->time,
                                        (__uint128_t)analysis->run_time * analysis->rank_count));
    }
    if (analysis->unexplained.time) {
        table_row(&table, "other time in MPI");
        table_cell(&table, SHORT_DASH);
        table_cell(&table, summary_seconds(summary, analysis->unexplained.time));
        table_cell(&table, show_percent((__uint128_t)analysis->unexplained.time,
                                        (__uint128_t)analysis->run_time * analysis->rank_count));
    }
    output_text(summary->output, "\nWaits (seconds)\n");
    table_write(&table, summary->output);
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        const struct waits *waits = &analysis->waits[kind];
        if (waits->absent ? analysis->calls_mpi || kind == WAIT_ALL_TO_ALL : waits->lower_bound != NULL)
            output_printf(summary->output, "  %s is %s: %s\n", wait_names[kind].words,
                          waits->absent ? "absent" : "a lower bound",
                          waits->absent ? waits->absent : waits->lower_bound);
    }
}

static void add_time(struct rows *rows, struct key key, struct row like, size_t column, __int128_t time)
{
    struct map_slot *slot = map_slot(&rows->index, key);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(rows->items, rows->capacity, rows->count);
        rows->items[rows->count] = like;
        map_fill(&rows->index, slot, key, rows->count++);
    }
    rows->items[slot->value].times[TOTAL] += time;
    if (column != TOTAL)
        rows->items[slot->value].times[column] += time;
}

static void add_ranks(struct rows *rows, const struct analysis *analysis, size_t column,
                      const __int128_t *times)
{
    rows->of_ranks = true;
    for (uint32_t i = 0; times && i < analysis->rank_count; i++)
        if (times[i])
            add_time(rows, (struct key){i, 0, 0}, (struct row){.id = i}, column, times[i]);
}

static void add_names(struct rows *rows, size_t column, struct named_times times)
{
    for (size_t i = 0; i < times.count; i++) {
        const struct named_time *item = &times.items[i];
        const char *name = item->name ? item->name : "(outside any state)";
        add_time(rows, key_of_text(item->site, name, strlen(name)),
                 (struct row){(uint32_t)rows->count, name, .site = item->site}, column, item->time);
    }
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (a->times[TOTAL] != b->times[TOTAL])
        return COMPARE(b->times[TOTAL], a->times[TOTAL]);
    return COMPARE(a->id, b->id);
}

/* Such as "MPI_Send at put (a.c:7) from solve (b.c:120)", for the caller to free. */
static char *name_with_sites(const struct defs *defs, const struct row *row)
{
    char *name = mem_printf("%s", row->name);
    for (uint32_t id = row->site; id != NO_SITE; id = site_at(defs, id)->caller) {
        char *site = site_text(defs, id), *shorter = name;
        name = mem_printf("%s %s %s", shorter, id == row->site ? "at" : "from", site ? site : "?");
        free(shorter);
        free(site);
    }
    return name;
}

static void start_row(const struct summary *summary, struct text_table *table, const struct rows *rows,
                      const struct row *row)
{
    const struct defs *defs = summary->figures->writing->defs;
    char *name = rows->of_ranks ? NULL : name_with_sites(defs, row);
    table_row(table,
              name ? name : rank_name(process_at(defs, analysis_of(summary)->processes[row->id])).text);
    free(name);
}

/* The longest rows, with a column for each kind of wait that they have. Releases them. */
static void put_rows(const struct summary *summary, const char *heading, struct rows *rows)
{
    if (!rows->count)
        return;
    __int128_t sums[WAIT_KINDS + 1] = {0};
    for (size_t i = 0; i < rows->count; i++)
        for (size_t column = 0; column <= TOTAL; column++)
            sums[column] += rows->items[i].times[column];
    const char *heads[WAIT_KINDS + 3] = {"time", "share"};
    for (size_t kind = 0, count = 2; kind < WAIT_KINDS; kind++)
        if (sums[kind])
            heads[count++] = rows->columns ? rows->columns[kind] : wait_names[kind].words;
    struct text_table table = {.name_first = rows->of_ranks};
    table_heads(&table, rows->of_ranks ? "rank" : "name", heads);
    qsort(rows->items, rows->count, sizeof *rows->items, compare_rows);
    size_t listed = MIN(rows->count, rows->of_ranks ? LISTED_RANK_ROWS : LISTED_NAMES);
    for (const struct row *row = rows->items; row < rows->items + listed; row++) {
        start_row(summary, &table, rows, row);
        table_cell(&table, summary_seconds(summary, row->times[TOTAL]));
        table_cell(&table, show_percent((__uint128_t)row->times[TOTAL], (__uint128_t)sums[TOTAL]));
        for (size_t kind = 0; kind < WAIT_KINDS; kind++)
            if (sums[kind])
                table_cell(&table, summary_seconds(summary, row->times[kind]));
    }
    output_printf(summary->output, "\n%s (seconds)\n", heading);
    table_write(&table, summary->output);
    if (listed < rows->count)
        output_printf(summary->output, "Not listed: %zu more, with less time; --format json has all.\n",
                      rows->count - listed);
    free(rows->items);
    map_free(&rows->index);
}

static void put_waits(const struct summary *summary)
{
    const struct analysis *analysis = analysis_of(summary);
    struct rows ranks = {0}, causes = {0}, calls = {0}, callers = {0}, sites = {0};
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        add_ranks(&ranks, analysis, kind, analysis->waits[kind].by_rank);
        add_ranks(&causes, analysis, kind, analysis->waits[kind].by_cause);
        add_names(&calls, kind, analysis->waits[kind].by_call);
        add_names(&callers, kind, analysis->waits[kind].by_caller);
        add_names(&sites, TOTAL, analysis->waits[kind].by_site);
    }
    put_kinds(summary);
    struct rows origins = {.columns = (const char *[]){"directly", "through others"}}, unexplained = {0};
    add_ranks(&origins, analysis, 0, analysis->caused_directly);
    add_ranks(&origins, analysis, 1, analysis->caused_indirectly);
    add_names(&unexplained, TOTAL, analysis->unexplained.by_call);
    put_rows(summary, "Waits by the rank with which they begin", &origins);
    put_rows(summary, "Waits by the rank that waits", &ranks);
    put_rows(summary, "Waits by the rank that is waited for", &causes);
    put_rows(summary, analysis->calls_mpi ? "Waits by MPI call" : "Waits by kernel", &calls);
    put_rows(summary, "Waits by calling function", &callers);
    put_rows(summary, "Waits by call site", &sites);
    put_rows(summary, "Other time in MPI, which no known wait explains", &unexplained);
}

static void put_path(const struct summary *summary)
{
    const struct analysis *analysis = analysis_of(summary);
    const struct critical_path *path = &analysis->path;
    if (path->absent)
        output_printf(summary->output, "\nCritical path: absent: %s\n", path->absent);
    else
        output_printf(summary->output, "\nCritical path: %s s\n", summary_seconds(summary, path->time).text);
    if (!path->time)
        return;
    struct rows ranks = {0}, states = {0};
    add_ranks(&ranks, analysis, TOTAL, path->by_rank);
    add_names(&states, TOTAL, path->by_state);
    put_rows(summary, "Critical path by rank", &ranks);
    put_rows(summary, "Critical path by state", &states);
}

void summary_put_analysis(const struct summary *summary)
{
    if (!analysis_of(summary))
        return;
    if (!analysis_of(summary)->absent)
        put_waits(summary);
    put_path(summary);
}
