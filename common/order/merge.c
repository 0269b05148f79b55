#include "common/order/merge.h"

#include "common/order/tournament.h"

enum {
    MERGED_BATCH = 2048,
    PREFETCH_BYTES = 160
};

struct cursor {
    const struct event *at, *end;
};

struct merge {
    struct source *source;
    size_t count, leftovers;
    struct cursor *cursors;
    struct events *batches;
    struct tournament tournament;
    size_t winner;
    int64_t time;
};

static NEVER_INLINE bool refill(struct merge *merge, size_t stream)
{
    struct events *batch = &merge->batches[stream];
    if (!source_next(merge->source, (uint32_t)stream, batch)) {
        events_free(batch);
        merge->cursors[stream] = (struct cursor){0};
        return false;
    }
    merge->cursors[stream] = (struct cursor){batch->items, batch->items + batch->count};
    return true;
}

struct merge *merge_open(struct source *source)
{
    struct merge *merge = mem_zeroed(1, sizeof *merge);
    merge->source = source;
    merge->count = source->reading->stream_count;
    merge->cursors = mem_zeroed(merge->count, sizeof *merge->cursors);
    merge->batches = mem_zeroed(merge->count, sizeof *merge->batches);
    if (merge->count == 1)
        return merge;
    tournament_open(&merge->tournament, merge->count);
    for (size_t i = 0; i < merge->count; i++)
        merge->tournament.keys[i] = refill(merge, i) ? (uint64_t)merge->cursors[i].at->time : KEY_OUT;
    merge->winner = tournament_start(&merge->tournament);
    return merge;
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
static struct event *take_winners(struct merge *merge, struct event *out, const struct event *full)
{
    const struct tournament tournament = merge->tournament;
    struct cursor *cursors = merge->cursors;
    size_t winner = merge->winner;
    do {
        struct cursor *cursor = &cursors[winner];
        const struct event *event = cursor->at++;
        uint64_t key = tournament.keys[winner];
        *out++ = *event;
        __builtin_prefetch((const char *)event + PREFETCH_BYTES);
        if (LIKELY(event + 1 < cursor->end))
            key = MAX(key, (uint64_t)event[1].time);
        else
            key = refill(merge, winner) ? MAX(key, (uint64_t)cursor->at->time) : KEY_OUT;
        winner = tournament_replay(&tournament, winner, key);
    } while (LIKELY(out < full && winner != NO_WINNER));
    merge->winner = winner;
    return out;
}

bool merge_next(struct merge *merge, struct events *batch)
{
    if (merge->count == 1)
        return next_alone(merge, batch);
    batch->count = 0;
    struct event *out = events_room(batch, MERGED_BATCH), *full = out + MERGED_BATCH;
    while (out < full && merge->winner != NO_WINNER) {
        out = take_winners(merge, out, full);
        if (merge->winner == NO_WINNER)
            merge->winner = tournament_start(&merge->tournament);
    }
    batch->count = (size_t)(out - batch->items);
    merge->time = merge->winner == NO_WINNER ? INT64_MAX : (int64_t)merge->tournament.keys[merge->winner];
    return merge->winner != NO_WINNER;
}

int64_t merge_time(const struct merge *merge)
{
    return merge->time;
}

bool merge_leftover(struct merge *merge, struct events *batch)
{
    if (merge->leftovers == merge->count)
        return false;
    batch->count = 0;
    for (struct cursor *cursor = &merge->cursors[merge->leftovers++]; cursor->at != cursor->end;)
        events_copy(batch, cursor->at++);
    return true;
}

void merge_close(struct merge *merge)
{
    for (size_t i = 0; i < merge->count; i++)
        events_free(&merge->batches[i]);
    tournament_free(&merge->tournament);
    free(merge->batches);
    free(merge->cursors);
    free(merge);
}
