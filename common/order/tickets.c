#include "common/order/tickets.h"

enum {
    DIGIT_BITS = 9,
    DIGITS = 1 << DIGIT_BITS,
    FEW_TICKETS = 48
};

static void sort_by_insertion(struct ticket *tickets, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        struct ticket ticket = tickets[next];
        size_t at = next;
        for (; at && tickets[at - 1].key > ticket.key; at--)
            tickets[at] = tickets[at - 1];
        tickets[at] = ticket;
    }
}

static void sort_by_digit(const struct ticket *from, struct ticket *to, size_t count, uint64_t least,
                          unsigned shift)
{
    uint32_t places[DIGITS] = {0}, total = 0;
    for (size_t i = 0; i < count; i++)
        places[((uint64_t)from[i].key - least) >> shift & (DIGITS - 1)]++;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        total += places[digit];
        places[digit] = total - places[digit];
    }
    for (size_t i = 0; i < count; i++)
        to[places[((uint64_t)from[i].key - least) >> shift & (DIGITS - 1)]++] = from[i];
}

/* A radix sort, since comparisons of times cannot be predicted. */
struct ticket *tickets_sort(struct ticket *tickets, size_t count)
{
    if (count <= FEW_TICKETS) {
        sort_by_insertion(tickets, count);
        return tickets;
    }
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, tickets[i].key);
        most = MAX(most, tickets[i].key);
    }
    struct ticket *from = tickets, *to = tickets + count;
    for (unsigned shift = 0; shift < 64 && ((uint64_t)most - (uint64_t)least) >> shift; shift += DIGIT_BITS) {
        sort_by_digit(from, to, count, (uint64_t)least, shift);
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
