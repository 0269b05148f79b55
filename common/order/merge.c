#include "common/order/merge.h"

#include "common/base/prefetch.h"

#include "common/order/tournament.h"

enum {
    MERGED_BATCH = 2048,
    INNER_BATCH =
        4096, /* Long, so that a node takes many events of each stream while that is in the cache. */
    SHORT_INNER_BATCH = 256, /* Where there are too many nodes for that. */
    FAN_IN = 64,
    PREFETCH_EVENTS = 6,
    FEW_AT_HAND = 16
};

struct cursor {
    const struct event *at, *end;
    /* The key of the event after `at`, and as the tournament packs it: made a turn ahead, so that no match
     * waits. */
    uint64_t next_key, next_packed;
};

/*
 * Many streams are merged as a tree, FAN_IN at a time. Each node then takes many events in a row from a few
 * batches, where a flat merge would miss the cache at every event.
 */
struct merge {
    struct source *source;
    size_t first;         /* Its first stream. */
    struct merge **inner; /* What it merges; NULL if that is streams. */
    size_t count, leftovers;
    struct cursor *cursors;
    struct events *batches;
    struct tournament tournament;
    size_t winner;
    int64_t time;
    size_t next_size; /* Of an inner node's next batch. */
};

static void fill(struct merge *merge, struct events *batch, size_t size);

static size_t inner_batch(const struct source *source)
{
    return source->reading->stream_count <= (size_t)FAN_IN * FAN_IN ? INNER_BATCH : SHORT_INNER_BATCH;
}

static bool fetch_batch(struct merge *merge, size_t stream, struct events *batch)
{
    if (!merge->inner)
        return source_next(merge->source, (uint32_t)(merge->first + stream), batch);
    fill(merge->inner[stream], batch, merge->inner[stream]->next_size);
    merge->inner[stream]->next_size = inner_batch(merge->source);
    return batch->count > 0;
}

static NEVER_INLINE bool refill(struct merge *merge, size_t stream)
{
    struct events *batch = &merge->batches[stream];
    if (!fetch_batch(merge, stream, batch)) {
        events_free(batch);
        merge->cursors[stream] = (struct cursor){0};
        return false;
    }
    merge->cursors[stream] = (struct cursor){batch->items, .end = batch->items + batch->count};
    return true;
}

/* `key` is that of the event at the cursor. */
static inline void look_ahead(const struct tournament *tournament, struct cursor *cursor, size_t stream,
                              uint64_t key)
{
    cursor->next_key = (uint64_t)MAX((int64_t)key, cursor->at + 1 < cursor->end ? cursor->at[1].time : 0);
    cursor->next_packed = tournament_pack(tournament, stream, cursor->next_key);
}

static void start_tournament(struct merge *merge)
{
    merge->winner = tournament_start(&merge->tournament);
    for (size_t i = 0; i < merge->count; i++)
        if (merge->cursors[i].at)
            look_ahead(&merge->tournament, &merge->cursors[i], i, merge->tournament.keys[i]);
}

static struct merge *open_node(struct source *source, size_t first, size_t streams)
{
    size_t span = 1;
    while (span * FAN_IN < streams && !source->being_indexed)
        span *= FAN_IN;
    struct merge *merge = mem_zeroed(1, sizeof *merge);
    *merge = (struct merge){source, first, .count = (streams + span - 1) / span};
    /* Batches end where they would have, had the merge begun at the start. */
    merge->next_size = inner_batch(source) - source_given(source, first, streams) % inner_batch(source);
    merge->inner = span > 1 ? mem_zeroed(merge->count, sizeof(struct merge *)) : NULL;
    merge->cursors = mem_zeroed(merge->count, sizeof *merge->cursors);
    merge->batches = mem_zeroed(merge->count, sizeof *merge->batches);
    if (source->reading->stream_count == 1)
        return merge;
    tournament_open(&merge->tournament, merge->count);
    for (size_t i = 0; i < merge->count; i++) {
        if (merge->inner)
            merge->inner[i] = open_node(source, first + i * span, MIN(span, streams - i * span));
        merge->tournament.keys[i] =
            refill(merge, i) ? (uint64_t)MAX(merge->cursors[i].at->time, source->floor) : KEY_OUT;
    }
    start_tournament(merge);
    merge->time = source->floor;
    return merge;
}

struct merge *merge_open(struct source *source)
{
    return open_node(source, 0, source->reading->stream_count);
}

static bool next_alone(struct merge *merge, struct events *batch)
{
    if (!source_next(merge->source, 0, batch)) {
        batch->count = 0;
        return false;
    }
    merge->time = batch->items[batch->count - 1].time;
    return true;
}

/* Until the batch is full, or the tournament has to be started again. */
static ALWAYS_INLINE struct event *take_winners_with(struct merge *merge, struct event *out,
                                                     const struct event *full, unsigned bits)
{
    struct tournament tournament = merge->tournament;
    tournament_set_depth(&tournament, bits);
    struct cursor *cursors = merge->cursors;
    size_t winner = merge->winner;
    do {
        struct cursor *cursor = &cursors[winner];
        const struct event *event = cursor->at++;
        uint64_t key = cursor->next_key, packed = cursor->next_packed;
        *out++ = *event;
        prefetch((const char *)event + PREFETCH_EVENTS * sizeof *event);
        if (LIKELY(event + 1 < cursor->end)) {
            look_ahead(&tournament, cursor, winner, key);
        } else {
            key = refill(merge, winner) ? MAX(key, (uint64_t)cursor->at->time) : KEY_OUT;
            packed = tournament_pack(&tournament, winner, key);
            if (cursor->at)
                look_ahead(&tournament, cursor, winner, key);
        }
        winner = tournament_replay_packed(&tournament, winner, key, packed);
    } while (LIKELY(out < full && winner != NO_WINNER));
    merge->winner = winner;
    return out;
}

/* The same, compiled for each depth that a node of the tree may have. */
static struct event *take_winners(struct merge *merge, struct event *out, const struct event *full)
{
    switch (merge->tournament.bits) {
    case 2:
        return take_winners_with(merge, out, full, 2);
    case 3:
        return take_winners_with(merge, out, full, 3);
    case 4:
        return take_winners_with(merge, out, full, 4);
    case 5:
        return take_winners_with(merge, out, full, 5);
    case 6:
        return take_winners_with(merge, out, full, 6);
    default:
        return take_winners_with(merge, out, full, merge->tournament.bits);
    }
}

/* In a tree, what a node takes next has left the cache since its last turn. */
static void prefetch_cursors(const struct merge *merge)
{
    for (const struct cursor *cursor = merge->cursors; cursor < merge->cursors + merge->count; cursor++)
        for (size_t i = 0; cursor->at && i < PREFETCH_EVENTS; i++)
            prefetch((const char *)cursor->at + i * sizeof *cursor->at);
}

static void fill(struct merge *merge, struct events *batch, size_t size)
{
    prefetch_cursors(merge);
    batch->count = 0;
    struct event *out = events_room(batch, size), *full = out + size;
    while (out < full && merge->winner != NO_WINNER) {
        out = take_winners(merge, out, full);
        if (merge->winner == NO_WINNER)
            start_tournament(merge);
    }
    batch->count = (size_t)(out - batch->items);
}

bool merge_next(struct merge *merge, struct events *batch)
{
    if (merge->count == 1)
        return next_alone(merge, batch);
    fill(merge, batch, MERGED_BATCH);
    merge->time = merge->winner == NO_WINNER ? INT64_MAX : (int64_t)merge->tournament.keys[merge->winner];
    return merge->winner != NO_WINNER;
}

int64_t merge_time(const struct merge *merge)
{
    return merge->time;
}

size_t merge_at_hand(const struct merge *merge, uint32_t stream)
{
    return (size_t)(merge->cursors[stream].end - merge->cursors[stream].at);
}

/* What blocks the stream's last event up to `time`: the latest before it. -1 if it has none. */
static int64_t stream_hides_until(struct merge *merge, size_t stream, int64_t time)
{
    const struct cursor *cursor = &merge->cursors[stream];
    int64_t latest = (int64_t)merge->tournament.keys[stream], blocked = -1;
    for (const struct event *event = cursor->at; event != cursor->end; event++) {
        latest = MAX(latest, event->time);
        blocked = event->time <= time ? latest : blocked;
    }
    if (merge->inner) {
        int64_t inner = merge_hides_until(merge->inner[stream], time);
        return MAX(blocked, inner);
    }
    bool few = cursor->at && cursor->end - cursor->at < FEW_AT_HAND;
    return few && source_earliest_ahead(merge->source, (uint32_t)(merge->first + stream)) <= time ? latest
                                                                                                  : blocked;
}

int64_t merge_hides_until(struct merge *merge, int64_t time)
{
    int64_t blocked = -1;
    for (size_t i = 0; i < merge->count && merge->tournament.keys; i++) {
        int64_t one = stream_hides_until(merge, i, time);
        blocked = MAX(blocked, one);
    }
    return blocked;
}

bool merge_leftover(struct merge *merge, struct events *batch)
{
    for (; merge->leftovers < merge->count; merge->leftovers++) {
        batch->count = 0;
        struct cursor *cursor = &merge->cursors[merge->leftovers];
        events_append(batch, cursor->at, cursor->end);
        cursor->at = cursor->end;
        if (batch->count || (merge->inner && merge_leftover(merge->inner[merge->leftovers], batch)))
            return true;
    }
    return false;
}

void merge_close(struct merge *merge)
{
    for (size_t i = 0; i < merge->count; i++) {
        events_free(&merge->batches[i]);
        if (merge->inner)
            merge_close(merge->inner[i]);
    }
    free(merge->inner);
    tournament_free(&merge->tournament);
    free(merge->batches);
    free(merge->cursors);
    free(merge);
}
