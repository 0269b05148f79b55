#include "common/figures/profile.h"

#include <string.h>

static int compare_by_time(const void *left, const void *right)
{
    const struct profile_row *a = left, *b = right;
    if (a->all.exclusive != b->all.exclusive)
        return COMPARE(b->all.exclusive, a->all.exclusive);
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->type, b->type);
}

static int compare_by_type(const void *left, const void *right)
{
    const struct profile_row *a = left, *b = right;
    int order = (b->value->type == MAIN_TYPE) - (a->value->type == MAIN_TYPE);
    order = order ? order : strcmp(a->type, b->type);
    order = order ? order : COMPARE(a->value->type, b->value->type);
    return order ? order : compare_by_time(left, right);
}

/* Of the processors from `first` to `last`. */
static struct state_figures measure(const struct tally *tally, enum processor first, enum processor last)
{
    struct state_figures figures = {0};
    struct spread spread = {0};
    for (enum processor on = first; on <= last; on++) {
        const struct durations *durations = &tally->durations[on];
        if (!durations->count)
            continue;
        figures.inclusive += tally->inclusive[on];
        figures.exclusive += tally->exclusive[on];
        figures.least = spread.total ? MIN(figures.least, durations->least) : durations->least;
        figures.most = MAX(figures.most, durations->most);
        spread_add(&spread, durations);
    }
    figures.count = spread.total;
    if (figures.count) {
        figures.median = spread.lost ? -1 : spread_percentile(&spread, 50);
        figures.p99 = spread.lost ? -1 : spread_percentile(&spread, 99);
        figures.estimated = spread.bucketed && !spread.lost;
    }
    spread_free(&spread);
    return figures;
}

struct state_figures state_figures_on(const struct tally *tally, enum processor processor)
{
    return measure(tally, processor, processor);
}

static struct type_time *measure_types(const struct stats *stats)
{
    const struct layout *layout = stats->layout;
    struct type_time *types = mem_zeroed(stats->defs->types.count, sizeof *types);
    for (uint32_t id = 0; id < layout->placed_capacity; id++) {
        bool used = id < stats->track_capacity && stats->tracks[id].used;
        if (!used && !(layout->placed[id] && track_at(stats->defs, id)->kind <= TRACK_SIDE))
            continue;
        const struct track *track = track_at(stats->defs, id);
        const struct container *container =
            &layout->containers[layout->placed[track->kind == TRACK_SIDE ? track->owner : id]];
        if (!used && !container->recorded)
            continue;
        int64_t in_states = used ? stats->tracks[id].in_states : 0;
        int64_t time = MAX(container->end - container->start, in_states);
        types[track->type].time += (uint64_t)time;
        types[track->type].outside += (uint64_t)(time - in_states);
    }
    return types;
}

/* Sorting whenever the rows hold twice the limit keeps memory apart from the number of names. */
struct profile profile_of(const struct stats *stats, size_t limit, struct plain_names *plain)
{
    limit = MIN(limit, stats->tally_count);
    struct profile profile = {.rows = mem_zeroed(MIN(2 * limit, stats->tally_count), sizeof *profile.rows),
                              .types = measure_types(stats)};
    for (size_t i = 0; i < stats->tally_count; i++) {
        const struct value *value = value_at(stats->defs, stats->tallies[i].value);
        profile.rows[profile.count++] = (struct profile_row){
            .tally = &stats->tallies[i],
            .value = value,
            .all.exclusive = stats->tallies[i].exclusive[ON_CPU] + stats->tallies[i].exclusive[ON_GPU],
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
        profile.rows[i].all = measure(profile.rows[i].tally, ON_CPU, ON_GPU);
    return profile;
}

void profile_free(struct profile *profile)
{
    free(profile->rows);
    free(profile->types);
}

size_t profile_type_end(const struct profile *profile, size_t start)
{
    size_t end = start + 1;
    while (end < profile->count && profile->rows[end].value->type == profile->rows[start].value->type)
        end++;
    return end;
}
