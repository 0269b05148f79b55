#include "common/order/order.h"

#include <string.h>

#include "common/base/sorter.h"

enum {
    LATE_EVENTS_IN_MEMORY = 1 << 18,
    /* A whole link is found near its start but belongs at its end. This many may wait; more count as late. */
    MAX_HELD_LINKS = 1 << 17,
    RECENT_LINKS = 1 << 11
};

struct order {
    enum stream_order kind;
    order_fetch *fetch;
    void *user;
    struct sorter *sorter;

    int64_t horizon;
    int64_t *track_keys; /* Each track's latest time, less INT64_MIN so that zero is the earliest. */
    size_t track_capacity;
    struct events held_links;          /* A heap by time. */
    int64_t recent_ends[RECENT_LINKS]; /* In the first reading: of held links that are not in the heap yet. */
    size_t recent_count;

    struct events raw;
    size_t next;
    bool ended;
    struct late_list list;
    uint64_t late_position;
    const struct keyed_event *late;
    int64_t step_back;
};

static const struct keyed_event *sorted_at(void *sorter, uint64_t position)
{
    return position ? sorter_next(sorter) : sorter_first(sorter);
}

static int compare_keys(const void *left, const void *right, void *unused)
{
    (void)unused;
    return COMPARE(((const struct keyed_event *)left)->key, ((const struct keyed_event *)right)->key);
}

struct order *order_open(enum stream_order kind, struct diagnostics *diagnostics, order_fetch *fetch,
                         void *user)
{
    struct sorting by_key = {sizeof(struct keyed_event), LATE_EVENTS_IN_MEMORY, compare_keys,
                             .diagnostics = diagnostics};
    struct order *order = mem_zeroed(1, sizeof *order);
    *order = (struct order){kind, fetch, user, sorter_open(by_key), .horizon = INT64_MIN};
    order->list = (struct late_list){sorted_at, order->sorter};
    return order;
}

static void heap_push(struct events *heap, const struct event *link)
{
    events_room(heap, 1);
    size_t at = heap->count++;
    for (; at && heap->items[(at - 1) / 2].time > link->time; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = *link;
}

static void heap_pop(struct events *heap)
{
    const struct event *last = &heap->items[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += heap->items[child + 1].time < heap->items[child].time;
        if (heap->items[child].time >= last->time)
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = *last;
}

static int64_t next_link_end(const struct order *order)
{
    return order->held_links.count ? order->held_links.items[0].time : INT64_MAX;
}

/* Where the event stands in the file's order of time. Asking twice changes nothing. */
static inline int64_t key_of(struct order *order, const struct event *event)
{
    if (UNLIKELY(event->kind == EVENT_LINK))
        return link_place(event);
    if (order->kind == STREAM_BY_TIME)
        return event->time;
    GROW_TO(order->track_keys, order->track_capacity, event->track);
    int64_t key = MAX(order->track_keys[event->track] ^ INT64_MIN, event->time);
    order->track_keys[event->track] = key ^ INT64_MIN;
    return key;
}

/* Passes over a late link, which the first reading has kept. Both must judge every link alike. */
static void hold_link(struct order *order, const struct event *link)
{
    if (link->time >= order->horizon && order->held_links.count < MAX_HELD_LINKS)
        heap_push(&order->held_links, link);
}

/* False if the link is late. The first reading needs only to count the others, and most end before they reach
 * the heap. */
static bool count_link(struct order *order, const struct event *link)
{
    if (order->recent_count == RECENT_LINKS ||
        order->held_links.count + order->recent_count == MAX_HELD_LINKS) {
        while (next_link_end(order) < order->horizon)
            heap_pop(&order->held_links);
        while (order->recent_count)
            if (order->recent_ends[--order->recent_count] >= order->horizon)
                heap_push(&order->held_links,
                          &(struct event){.time = order->recent_ends[order->recent_count]});
    }
    if (link->time < order->horizon || order->held_links.count == MAX_HELD_LINKS)
        return false;
    order->recent_ends[order->recent_count++] = link->time;
    return true;
}

void order_sift(struct order *order, struct events *batch)
{
    size_t late = 0;
    for (const struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        int64_t key = key_of(order, event);
        order->horizon = MAX(order->horizon, key);
        order->step_back = MAX(order->step_back, key > event->time ? key - event->time : 0);
        if (UNLIKELY(event->kind == EVENT_LINK)) {
            if (count_link(order, event))
                continue;
            key = event->time;
        } else if (LIKELY(key == order->horizon) || event->flags & FLAG_SURVEY) {
            continue;
        }
        sorter_add(order->sorter, &(struct keyed_event){key, *event});
        batch->items[late++] = *event;
    }
    batch->count = late;
}

void order_start(struct order *order)
{
    order->horizon = INT64_MIN;
    if (order->track_keys)
        memset(order->track_keys, 0, order->track_capacity * sizeof *order->track_keys);
    order->held_links.count = order->raw.count = order->next = 0;
    order->ended = false;
    order->late = order->list.at(order->list.user, order->late_position = 0);
}

/* The time of the first event that waits, held or late. */
static int64_t next_due(const struct order *order)
{
    return MIN(next_link_end(order), order->late ? order->late->key : INT64_MAX);
}

static void release(struct order *order, struct events *out)
{
    if (order->late && order->late->key < next_link_end(order)) {
        events_copy(out, &order->late->event);
        order->late = order->list.at(order->list.user, ++order->late_position);
    } else {
        events_copy(out, &order->held_links.items[0]);
        heap_pop(&order->held_links);
    }
}

/* Copies events for as long as they are in order, are no links, and nothing that waits comes before them. */
static const struct event *copy_in_order(struct order *order, const struct event *event,
                                         const struct event *end, int64_t due, struct events *out)
{
    struct event *copy = events_room(out, (size_t)(end - event));
    int64_t horizon = order->horizon;
    for (; event < end && event->kind != EVENT_LINK && event->time <= due && LIKELY(event->time >= horizon);
         event++) {
        horizon = event->time;
        *copy++ = *event;
    }
    order->horizon = horizon;
    out->count = (size_t)(copy - out->items);
    return event;
}

/* Goes on until the raw batch is used up, or so much was released that `out` is full. */
static void take_raw_batch(struct order *order, struct events *out, size_t want)
{
    int64_t due = next_due(order);
    const struct event *event = order->raw.items + order->next, *end = order->raw.items + order->raw.count;
    while (event < end) {
        if (order->kind == STREAM_BY_TIME && (event = copy_in_order(order, event, end, due, out)) == end)
            break;
        int64_t key = key_of(order, event);
        order->horizon = MAX(order->horizon, key);
        if (UNLIKELY(due < order->horizon)) {
            if (out->count >= 2 * want)
                break;
            release(order, out);
            due = next_due(order);
            continue;
        }
        if (UNLIKELY(event->kind == EVENT_LINK)) {
            hold_link(order, event);
            due = next_due(order);
        } else if (LIKELY(key == order->horizon)) {
            events_copy(out, event);
        }
        event++;
    }
    order->next = (size_t)(event - order->raw.items);
}

bool order_read(struct order *order, struct events *out, size_t want)
{
    out->count = 0;
    while (out->count < want) {
        if (order->next < order->raw.count) {
            take_raw_batch(order, out, want);
        } else if (!order->ended) {
            order->ended = !order->fetch(order->user, &order->raw);
            order->next = 0;
        } else if (next_due(order) < INT64_MAX) {
            release(order, out);
        } else {
            break;
        }
    }
    return out->count > 0;
}

int64_t order_step_back(const struct order *order)
{
    return order->step_back;
}

struct late_list order_late_list(struct order *order)
{
    return order->list;
}

void order_borrow_late_list(struct order *order, struct late_list list)
{
    order->list = list;
}

void order_snapshot(struct order *order, struct attribute_store *store, struct snapshot *snapshot)
{
    if (order->next && !snapshot->loading) {
        order->raw.count -= order->next;
        memmove(order->raw.items, order->raw.items + order->next,
                order->raw.count * sizeof *order->raw.items);
    }
    order->next = 0;
    SNAPSHOT(snapshot, order->horizon);
    SNAPSHOT(snapshot, order->ended);
    SNAPSHOT(snapshot, order->late_position);
    SNAPSHOT_ARRAY(snapshot, order->track_keys, order->track_capacity, order->track_capacity);
    events_snapshot(&order->held_links, store, snapshot);
    events_snapshot(&order->raw, store, snapshot);
    if (snapshot->loading)
        order->late = order->list.at(order->list.user, order->late_position);
}

void order_close(struct order *order)
{
    if (!order)
        return;
    sorter_close(order->sorter);
    events_free(&order->held_links);
    events_free(&order->raw);
    free(order->track_keys);
    free(order);
}
