#include "common/order/batch_sort.h"

enum {
    DIGIT_BITS = 9,
    DIGITS = 1 << DIGIT_BITS,
    FEW_ENTRIES = 48
};

/* Stands for an event while it is sorted. */
struct timed_index {
    int64_t time;
    size_t index;
};

static void sort_by_insertion(struct timed_index *entries, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        struct timed_index entry = entries[next];
        size_t at = next;
        for (; at && entries[at - 1].time > entry.time; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static void sort_by_digit(const struct timed_index *from, struct timed_index *to, size_t count,
                          uint64_t least, unsigned shift)
{
    uint32_t places[DIGITS] = {0}, total = 0;
    for (size_t i = 0; i < count; i++)
        places[((uint64_t)from[i].time - least) >> shift & (DIGITS - 1)]++;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        total += places[digit];
        places[digit] = total - places[digit];
    }
    for (size_t i = 0; i < count; i++)
        to[places[((uint64_t)from[i].time - least) >> shift & (DIGITS - 1)]++] = from[i];
}

/* A radix sort, since comparisons of times cannot be predicted. `entries` has room for twice `count`. Returns
 * the half that then holds them in order. */
static struct timed_index *sort_entries(struct timed_index *entries, size_t count)
{
    if (count <= FEW_ENTRIES) {
        sort_by_insertion(entries, count);
        return entries;
    }
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, entries[i].time);
        most = MAX(most, entries[i].time);
    }
    struct timed_index *from = entries, *to = entries + count;
    for (unsigned shift = 0; shift < 64 && ((uint64_t)most - (uint64_t)least) >> shift; shift += DIGIT_BITS) {
        sort_by_digit(from, to, count, (uint64_t)least, shift);
        struct timed_index *sorted = to;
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
    GROW_TO(sorter->entries, sorter->capacity, 2 * count);
    for (size_t i = 0; i < count; i++)
        sorter->entries[i] = (struct timed_index){sorter->late.items[i].time, i};
    for (const struct timed_index *sorted = sort_entries(sorter->entries, count); count--;) {
        while (kept > batch->items && kept[-1].time > sorted[count].time)
            *--out = *--kept;
        *--out = sorter->late.items[sorted[count].index];
    }
}

void batch_sorter_free(struct batch_sorter *sorter)
{
    events_free(&sorter->late);
    free(sorter->entries);
}
