#include "common/model/event.h"

_Static_assert(sizeof(struct event) == 64, "an event fills one cache line");

void events_grow(struct events *events, size_t capacity)
{
    events->capacity = MAX(capacity, events->capacity + events->capacity / 2);
    events->items = mem_resize(events->items, events->capacity, sizeof *events->items);
}

void events_free(struct events *events)
{
    free(events->items);
    *events = (struct events){0};
}
