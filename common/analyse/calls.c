#include "common/analyse/calls.h"

#include <string.h>

void call_queue_add(struct call_queue *queue, struct call *call, int64_t time)
{
    if (queue->end == queue->capacity && queue->first > queue->capacity / 2) {
        queue->end -= queue->first;
        memmove(queue->items, queue->items + queue->first, queue->end * sizeof *queue->items);
        queue->first = 0;
    }
    GROW_TO(queue->items, queue->capacity, queue->end);
    queue->items[queue->end++] = (struct queued_call){time, call};
}

/* Most times are near the end, so the search starts there, with steps that double. */
size_t call_queue_search(const struct call_queue *queue, int64_t time)
{
    size_t high = queue->end, step = 1;
    for (; high - queue->first >= step && queue->items[high - step].time >= time; step *= 2)
        high -= step;
    size_t low = high - MIN(step - 1, high - queue->first);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (queue->items[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
