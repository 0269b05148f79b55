/* Sums of time, by rank and by name. */
#include <string.h>

#include "common/analyse/analyser.h"

/* The arena aligns to less than these times need. */
static void *aligned_room(struct analyser *analyser, size_t size)
{
    const size_t alignment = _Alignof(__int128_t);
    char *room = arena_zeroed(&analyser->arena, size + alignment);
    return room + -(uintptr_t)room % alignment;
}

__int128_t *times_by_rank(struct analyser *analyser)
{
    return aligned_room(analyser, analyser->results.rank_count * sizeof(__int128_t));
}

__int128_t *times_by_value(const struct analyser *analyser)
{
    return mem_zeroed(analyser->context->defs->values.count + 1, sizeof(__int128_t));
}

static int compare_times(const void *left, const void *right, void *defs)
{
    const struct named_time *a = left, *b = right;
    if (a->time != b->time)
        return COMPARE(b->time, a->time);
    if (a->value == NONE || b->value == NONE)
        return (a->value == NONE) - (b->value == NONE);
    return strcmp(value_at(defs, a->value)->name, value_at(defs, b->value)->name);
}

struct named_times times_sorted(struct analyser *analyser, __int128_t *times)
{
    struct defs *defs = analyser->context->defs;
    size_t count = 0;
    for (uint32_t i = 0; i <= defs->values.count; i++)
        count += times[i] > 0;
    struct named_times list = {aligned_room(analyser, count * sizeof *list.items), 0};
    for (uint32_t i = 0; i <= defs->values.count; i++)
        if (times[i] > 0)
            list.items[list.count++] = (struct named_time){i - 1, times[i]};
    qsort_r(list.items, list.count, sizeof *list.items, compare_times, defs);
    free(times);
    return list;
}
