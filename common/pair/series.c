#include "common/pair/series.h"

#include <string.h>

void series_forget_calls(struct collectives *all, struct series *series, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!series->calls[i].missing)
            continue;
        channels_count_unpaired(all->channels, &series->calls[i].root);
        if (!series->lost_places)
            series->lost_start = series->first + i;
        series->lost_end = series->first + i + 1;
        series->lost_places += series->calls[i].missing;
    }
    series->count -= count;
    series->first += count;
    all->open_calls -= count;
    if (count)
        memmove(series->calls, series->calls + count, series->count * sizeof *series->calls);
}

void series_free(struct collectives *all, struct series *series)
{
    series_forget_calls(all, series, series->count);
    free(series->calls);
    free(series->waiters);
}

/* The root and all its members have made the same calls, so they can count afresh. */
static bool is_settled(const struct series *series)
{
    for (size_t i = series->count; i--;)
        if (series->calls[i].missing)
            return false;
    return !series->waiter_count && !series->lost_places;
}

static size_t bit_of(struct key key)
{
    return map_home(&(struct map){.capacity = GIVEN_UP_BITS}, key);
}

/* Its later records must not pair, since they would be out of step. */
static void give_up(struct collectives *all, const struct series *series)
{
    if (!all->given_up)
        all->given_up = mem_zeroed(GIVEN_UP_BITS / 64, sizeof *all->given_up);
    size_t bit = bit_of(series->key);
    all->given_up[bit / 64] |= 1ULL << bit % 64;
}

static bool was_given_up(const struct collectives *all, struct key key)
{
    return all->given_up && all->given_up[bit_of(key) / 64] >> bit_of(key) % 64 & 1;
}

static size_t weight(const struct collectives *all)
{
    return all->series_count * SERIES_WEIGHT + all->member_count;
}

/* Keeps the members whose series has a new index, and tells the waiters where they have moved. */
static void prune_members(struct collectives *all, const uint32_t *new_series)
{
    uint32_t *moved = mem_zeroed(all->member_count, sizeof *moved), kept = 0;
    for (size_t i = 0; i < all->member_count; i++) {
        struct series_member member = all->members[i];
        if ((member.series = new_series[member.series]) == NONE)
            continue;
        map_set(&all->index, member.channel, kept);
        all->members[moved[i] = kept++] = member;
    }
    all->member_count = kept;
    for (struct series *series = all->series; series < all->series + all->series_count; series++)
        for (size_t i = 0; i < series->waiter_count; i++)
            series->waiters[i].member = moved[series->waiters[i].member];
    free(moved);
}

/* Forgets the series that are settled, and gives up those that have long had no record. */
static void prune(struct collectives *all)
{
    uint32_t *moved = mem_zeroed(all->series_count, sizeof *moved), kept = 0;
    size_t unsettled = 0;
    for (size_t i = 0; i < all->series_count; i++) {
        moved[i] = is_settled(&all->series[i]) ? NONE : 0;
        unsettled += !moved[i];
    }
    bool crowded = unsettled * SERIES_WEIGHT > all->channels->limit / 8 * 3;
    for (size_t i = 0, members = 0; i < all->member_count && !crowded; i++)
        crowded = (members += !moved[all->members[i].series]) > all->channels->limit / 2;
    map_free(&all->index);
    for (size_t i = 0; i < all->series_count; i++) {
        struct series *series = &all->series[i];
        if (moved[i] != NONE && crowded && all->weight_added - series->used > all->channels->limit / 2) {
            give_up(all, series);
            moved[i] = NONE;
        }
        if (moved[i] == NONE) {
            series_free(all, series);
            continue;
        }
        map_set(&all->index, series->key, kept);
        all->series[moved[i] = kept++] = *series;
    }
    all->series_count = kept;
    prune_members(all, moved);
    all->kept = weight(all);
    free(moved);
}

struct series *series_find(struct collectives *all, struct key key)
{
    if (UNLIKELY(weight(all) > MAX(all->channels->limit, 2 * all->kept)))
        prune(all);
    struct map_slot *slot = map_slot(&all->index, key);
    if (slot->value == MAP_ABSENT) {
        if (was_given_up(all, key))
            return NULL;
        GROW_TO(all->series, all->series_capacity, all->series_count);
        all->series[all->series_count] = (struct series){.key = key};
        map_fill(&all->index, slot, key, all->series_count++);
        all->weight_added += SERIES_WEIGHT;
    }
    all->series[slot->value].used = all->weight_added;
    return &all->series[slot->value];
}

size_t series_find_member(struct collectives *all, const struct series *series, struct key channel)
{
    struct map_slot *slot = map_slot(&all->index, channel);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(all->members, all->member_capacity, all->member_count);
        all->members[all->member_count] =
            (struct series_member){.channel = channel, .series = (uint32_t)(series - all->series)};
        map_fill(&all->index, slot, channel, all->member_count++);
        all->weight_added++;
    }
    return slot->value;
}
