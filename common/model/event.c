#include "common/model/event.h"

#include <string.h>

_Static_assert(sizeof(struct event) == 64, "an event fills one cache line");

void events_grow(struct events *events, size_t capacity)
{
    capacity = MAX(capacity, events->capacity + events->capacity / 2);
    struct event *items = aligned_alloc(sizeof *items, capacity * sizeof *items);
    if (!items)
        mem_exhausted();
    if (events->capacity)
        memcpy(items, events->items, events->capacity * sizeof *items);
    free(events->items);
    *events = (struct events){items, events->count, capacity};
}

void events_free(struct events *events)
{
    free(events->items);
    *events = (struct events){0};
}
