#include "common/analyse/times.h"

#include <string.h>

/* The arena aligns to less than these times holdup. */
static void *aligned_room(struct arena *arena, size_t size)
{
    const size_t alignment = _Alignof(__int128_t);
    char *room = arena_zeroed(arena, size + alignment);
    return room + -(uintptr_t)room % alignment;
}

__int128_t *times_zeroed(struct arena *arena, size_t count)
{
    return aligned_room(arena, count * sizeof(__int128_t));
}

void time_sums_add(struct time_sums *sums, struct named_time time)
{
    const char *name = time.name ? time.name : "";
    struct key key = key_of_text((uint64_t)time.site << 1 | !time.name, name, strlen(name));
    struct map_slot *slot = map_slot(&sums->index, key);
    if (slot->value != MAP_ABSENT) {
        sums->items[slot->value].time += time.time;
        return;
    }
    GROW_TO(sums->items, sums->capacity, sums->count);
    sums->items[sums->count] = time;
    map_fill(&sums->index, slot, key, sums->count++);
}

static int compare_named_times(const void *left, const void *right)
{
    const struct named_time *a = left, *b = right;
    if (a->time != b->time)
        return COMPARE(b->time, a->time);
    int order = a->name && b->name ? strcmp(a->name, b->name) : !a->name - !b->name;
    return order ? order : COMPARE(a->site, b->site);
}

struct named_times time_sums_sorted(struct time_sums *sums, struct arena *arena)
{
    struct named_times list = {aligned_room(arena, sums->count * sizeof *list.items), 0};
    for (size_t i = 0; i < sums->count; i++)
        if (sums->items[i].time > 0)
            list.items[list.count++] = sums->items[i];
    qsort(list.items, list.count, sizeof *list.items, compare_named_times);
    free(sums->items);
    map_free(&sums->index);
    return list;
}
