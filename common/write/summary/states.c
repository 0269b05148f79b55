/* The summary's tables of states. Scripts take all that follows the seventh column for the name, and find a
 * row by the name at its end. So the percentages have a table of their own, with the name first. */
#include "common/write/summary/sections.h"

enum {
    TIME_COLUMNS = 6,
    LISTED_SHARES = 10,
};

struct times {
    __int128_t columns[TIME_COLUMNS];
};

static struct times times_of(const struct state_figures *state)
{
    return (struct times){{(__int128_t)state->inclusive, (__int128_t)state->exclusive, state->least,
                           state->median, state->p99, state->most}};
}

int summary_decimals(const struct figures *figures)
{
    bool microseconds = figures->start % 1000 == 0 && figures->end % 1000 == 0;
    for (size_t i = 0; i < figures->profile.count; i++) {
        struct times times = times_of(&figures->profile.rows[i].all);
        for (size_t column = 0; column < TIME_COLUMNS; column++)
            microseconds &= times.columns[column] < 0 || times.columns[column] % 1000 == 0;
    }
    return microseconds ? 6 : 9;
}

static void put_state_table(const struct summary *summary, const struct profile_row *rows, size_t count)
{
    struct text_table table = {0};
    table_heads(&table, "name",
                (const char *[]){"count", "inclusive", "exclusive", "min", "median", "p99", "max", NULL});
    for (size_t i = 0; i < count; i++) {
        struct times times = times_of(&rows[i].all);
        table_row(&table, rows[i].name);
        table_cell(&table, show_whole(rows[i].all.count));
        for (size_t column = 0; column < TIME_COLUMNS; column++)
            table_cell(&table, summary_seconds(summary, times.columns[column]));
    }
    summary_put_name(summary, "\nStates of type ", rows->type, " (seconds)\n");
    table_write(&table, summary->output);
}

static bool is_task(const struct summary *summary, const struct profile_row *row)
{
    return type_at(summary->figures->writing->defs, row->value->type)->role == TYPE_IS_WORKER &&
           row->value->meaning.role == ROLE_WORK;
}

static void add_task(const struct summary *summary, struct text_table *table, const struct profile_row *row,
                     enum processor on)
{
    struct state_figures task = state_figures_on(row->tally, on);
    if (!task.count)
        return;
    const __int128_t times[] = {(__int128_t)task.inclusive, task.least, task.median, task.most};
    table_row(table, row->name);
    table_cell(table, short_printf("%s", on == ON_GPU ? "GPU" : "CPU"));
    table_cell(table, show_whole(task.count));
    for (size_t column = 0; column < COUNT_OF(times); column++)
        table_cell(table, summary_seconds(summary, times[column]));
}

/* Only the trace of a task runtime has this table. */
static void put_tasks(const struct summary *summary)
{
    const struct profile *profile = &summary->figures->profile;
    struct text_table table = {.name_first = true};
    for (const struct profile_row *row = profile->rows; row < profile->rows + profile->count; row++) {
        if (!is_task(summary, row))
            continue;
        if (!table.count)
            table_heads(&table, "task",
                        (const char *[]){"worker", "count", "total", "min", "median", "max", NULL});
        add_task(summary, &table, row, ON_CPU);
        add_task(summary, &table, row, ON_GPU);
    }
    if (!table.count)
        return;
    output_text(summary->output, "\nTasks by kind of worker (seconds)\n");
    table_write(&table, summary->output);
}

void summary_put_states(const struct summary *summary)
{
    const struct profile *profile = &summary->figures->profile;
    bool estimated = false, lost = false;
    for (size_t start = 0; start < profile->count; start = profile_type_end(profile, start))
        put_state_table(summary, profile->rows + start, profile_type_end(profile, start) - start);
    for (size_t i = 0; i < profile->count; i++) {
        estimated |= profile->rows[i].all.estimated;
        lost |= profile->rows[i].all.median < 0;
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
    put_tasks(summary);
}

static void add_share(const struct summary *summary, struct text_table *table, const char *name,
                      __uint128_t part, __uint128_t whole)
{
    table_row(table, name);
    table_cell(table, summary_seconds(summary, (__int128_t)part));
    table_cell(table, show_percent(part, whole));
}

static void put_share_table(const struct summary *summary, const struct profile_row *rows, size_t count)
{
    const struct type_time *type = &summary->figures->profile.types[rows->value->type];
    __uint128_t rest = type->time - type->outside;
    struct text_table table = {.name_first = true};
    table_heads(&table, "state", (const char *[]){"exclusive", "share", NULL});
    for (size_t i = 0; i < MIN(count, LISTED_SHARES) && rows[i].all.exclusive; i++) {
        add_share(summary, &table, rows[i].name, rows[i].all.exclusive, type->time);
        rest -= rows[i].all.exclusive;
    }
    if (rest)
        add_share(summary, &table, "(other states)", rest, type->time);
    add_share(summary, &table, "(outside any state)", type->outside, type->time);
    summary_put_name(summary, "\nShares of type ", rows->type, " (seconds)\n");
    table_write(&table, summary->output);
}

void summary_put_shares(const struct summary *summary)
{
    const struct profile *profile = &summary->figures->profile;
    for (size_t start = 0; start < profile->count; start = profile_type_end(profile, start)) {
        uint32_t type = profile->rows[start].value->type;
        if (profile->types[type].time && !type_at(summary->figures->writing->defs, type)->bookkeeping)
            put_share_table(summary, profile->rows + start, profile_type_end(profile, start) - start);
    }
}
