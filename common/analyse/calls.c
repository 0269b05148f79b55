#include "common/analyse/calls.h"

#include <string.h>

static void grow_ring(struct calls *calls)
{
    size_t old = calls->capacity;
    calls->capacity = old ? 2 * old : 256;
    calls->ring = mem_resize(calls->ring, calls->capacity, sizeof *calls->ring);
    for (uint64_t position = calls->head; position < calls->tail; position++)
        *calls_at(calls, position) = calls->ring[position & (old - 1)];
}

static void add_position(struct positions *positions, struct position position)
{
    if (positions->end == positions->capacity && positions->first > positions->capacity / 2) {
        positions->end -= positions->first;
        memmove(positions->items, positions->items + positions->first, positions->end * sizeof position);
        positions->first = 0;
    }
    GROW_TO(positions->items, positions->capacity, positions->end);
    positions->items[positions->end++] = position;
}

struct call *calls_add(struct calls *calls, const struct call *call)
{
    if (UNLIKELY(calls->tail - calls->head == calls->capacity))
        grow_ring(calls);
    add_position(&call->thread->queued, (struct position){call->leave, calls->tail});
    struct call *copy = calls_at(calls, calls->tail++);
    *copy = *call;
    copy->thread->has_last_test = false;
    return copy;
}

void calls_remove_first(struct calls *calls)
{
    struct positions *queued = &calls_at(calls, calls->head++)->thread->queued;
    if (++queued->first == queued->end)
        queued->first = queued->end = 0;
}

/* The index of the thread's first call that does not leave before the time. Most are near the end. */
static size_t first_not_before(const struct positions *queued, int64_t time)
{
    size_t high = queued->end, step = 1;
    for (; high - queued->first >= step && queued->items[high - step].leave >= time; step *= 2)
        high -= step;
    size_t low = high - MIN(step - 1, high - queued->first);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (queued->items[middle].leave < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct call *calls_find(struct calls *calls, struct thread *thread, int64_t time, unsigned traits)
{
    const struct positions *queued = &thread->queued;
    for (size_t i = first_not_before(queued, time); i < queued->end; i++) {
        struct call *call = calls_at(calls, queued->items[i].in_ring);
        if (call->enter > time)
            break;
        if (call->traits.flags & traits)
            return call;
    }
    const struct call *test = &thread->last_test;
    bool holds =
        thread->has_last_test && test->enter <= time && time <= test->leave && test->traits.flags & traits;
    return holds ? calls_add(calls, test) : NULL;
}
