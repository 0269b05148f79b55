#include "common/model/matcher.h"

#define WHOLE_SERIES UINT64_MAX

static struct key series_key(struct series_name series, uint64_t process)
{
    return (struct key){series.kind, series.number, process};
}

struct match *matcher_first(const struct matcher *matcher, struct series_name series)
{
    return map_get_pointer(&matcher->open, series_key(series, WHOLE_SERIES));
}

struct match *matcher_join(struct matcher *matcher, struct series_name series, uint32_t process, size_t size)
{
    struct match *last = map_get_pointer(&matcher->open, series_key(series, process));
    struct match *match = last ? last->next : matcher_first(matcher, series);
    if (!match) {
        match = mem_zeroed(1, size);
        match->series = series;
        matcher->open_count++;
        if (last)
            last->next = match;
        else
            map_set(&matcher->open, series_key(series, WHOLE_SERIES), (uintptr_t)match);
    }
    map_set(&matcher->open, series_key(series, process), (uintptr_t)match);
    return match;
}

/* Closing a match moves other slots, so the walk goes round until none is left. */
struct match *matcher_any(const struct matcher *matcher, size_t *cursor)
{
    for (; matcher->open_count; ++*cursor) {
        const struct map_slot *slot = &matcher->open.slots[*cursor % matcher->open.capacity];
        if (slot->value != MAP_ABSENT && slot->key.c == WHOLE_SERIES)
            return map_get_pointer(&matcher->open, slot->key);
    }
    return NULL;
}

void matcher_leave(struct matcher *matcher, const struct match *match, uint32_t process)
{
    struct map_slot *slot = map_probe(&matcher->open, series_key(match->series, process));
    if (slot->value == (uintptr_t)match)
        map_erase(&matcher->open, slot);
}

void matcher_close(struct matcher *matcher, const struct match *match)
{
    matcher->open_count--;
    if (match->next)
        map_set(&matcher->open, series_key(match->series, WHOLE_SERIES), (uintptr_t)match->next);
    else
        map_take(&matcher->open, series_key(match->series, WHOLE_SERIES));
}

void matcher_free(struct matcher *matcher)
{
    map_free(&matcher->open);
}
