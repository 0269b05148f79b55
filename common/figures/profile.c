#include "common/figures/profile.h"

#include <string.h>

static int compare_by_time(const void *left, const void *right)
{
    const struct profile_row *a = left, *b = right;
    if (a->tally->exclusive != b->tally->exclusive)
        return a->tally->exclusive > b->tally->exclusive ? -1 : 1;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->type, b->type);
}

static int compare_by_type(const void *left, const void *right)
{
    const struct profile_row *a = left, *b = right;
    int order = (b->value->type == MAIN_TYPE) - (a->value->type == MAIN_TYPE);
    order = order ? order : strcmp(a->type, b->type);
    return order ? order : compare_by_time(left, right);
}

static void measure(struct profile_row *row)
{
    struct spread spread = {0};
    row->least = INT64_MAX;
    for (size_t on = 0; on < PROCESSORS; on++) {
        const struct durations *durations = &row->tally->durations[on];
        spread_add(&spread, durations);
        row->least = durations->count ? MIN(row->least, durations->least) : row->least;
        row->most = MAX(row->most, durations->most);
    }
    row->count = spread.total;
    row->median = spread.lost ? -1 : spread_percentile(&spread, 50);
    row->p99 = spread.lost ? -1 : spread_percentile(&spread, 99);
    row->estimated = spread.bucketed && !spread.lost;
    spread_free(&spread);
}

/* Sorting whenever the rows hold twice the limit keeps memory apart from the number of names. */
struct profile profile_of(const struct stats *stats, size_t limit, struct plain_names *plain)
{
    struct profile profile = {.rows = mem_zeroed(2 * limit, sizeof *profile.rows)};
    for (size_t i = 0; i < stats->tally_count; i++) {
        const struct value *value = value_at(stats->defs, stats->tallies[i].value);
        profile.rows[profile.count++] = (struct profile_row){
            .tally = &stats->tallies[i],
            .value = value,
            .name = plain ? plain_value_name(plain, stats->tallies[i].value) : value->name,
            .type = plain ? plain_type_name(plain, value->type) : type_at(stats->defs, value->type)->name};
        if (profile.count == 2 * limit || i + 1 == stats->tally_count) {
            qsort(profile.rows, profile.count, sizeof *profile.rows, compare_by_time);
            profile.count = MIN(profile.count, limit);
        }
    }
    profile.unlisted = stats->tally_count - profile.count;
    qsort(profile.rows, profile.count, sizeof *profile.rows, compare_by_type);
    for (size_t i = 0; i < profile.count; i++)
        measure(&profile.rows[i]);
    return profile;
}

void profile_free(struct profile *profile)
{
    free(profile->rows);
}
