#include "common/order/tickets.h"

/* With no branch on the comparison, which cannot be predicted. */
static void merge_runs(const struct ticket *left, const struct ticket *middle, const struct ticket *end,
                       struct ticket *out)
{
    const struct ticket *right = middle;
    if (right < end && right->key < right[-1].key) {
        while (left < middle && right < end) {
            bool second = right->key < left->key;
            *out++ = left[(right - left) & -(ptrdiff_t)second];
            right += second;
            left += !second;
        }
    }
    while (left < middle)
        *out++ = *left++;
    while (right < end)
        *out++ = *right++;
}

struct ticket *tickets_sort(struct ticket *tickets, size_t count)
{
    struct ticket *from = tickets, *to = tickets + count;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width)
            merge_runs(from + start, from + MIN(start + width, count), from + MIN(start + 2 * width, count),
                       to + start);
        struct ticket *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

/* Moves the events that are earlier than one before them to `late`, and returns where the others end. */
static struct event *set_late_aside(struct events *late, struct events *batch)
{
    struct event *event = batch->items + 1, *end = batch->items + batch->count;
    while (event < end && event->time >= event[-1].time)
        event++;
    struct event *kept = event;
    late->count = 0;
    for (int64_t horizon = event[-1].time; event < end; event++) {
        if (event->time < horizon) {
            events_copy(late, event);
        } else {
            horizon = event->time;
            *kept++ = *event;
        }
    }
    return kept;
}

void batch_sort(struct batch_sorter *sorter, struct events *batch)
{
    if (!batch->count)
        return;
    struct event *kept = set_late_aside(&sorter->late, batch), *out = batch->items + batch->count;
    size_t count = sorter->late.count;
    GROW_TO(sorter->tickets, sorter->capacity, 2 * count);
    for (size_t i = 0; i < count; i++)
        sorter->tickets[i] = (struct ticket){sorter->late.items[i].time, i};
    for (const struct ticket *sorted = tickets_sort(sorter->tickets, count); count--;) {
        while (kept > batch->items && kept[-1].time > sorted[count].key)
            *--out = *--kept;
        *--out = sorter->late.items[sorted[count].index];
    }
}

void batch_sorter_free(struct batch_sorter *sorter)
{
    events_free(&sorter->late);
    free(sorter->tickets);
}
