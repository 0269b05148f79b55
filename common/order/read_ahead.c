#include "common/order/read_ahead.h"

#include "common/base/feed.h"
#include "common/order/tournament.h"

enum {
    SLOT_BATCHES = 8
};

struct read_ahead {
    struct source *source;
    struct tournament tournament; /* A key is 0 at first, then one more than the latest time read. */
    size_t winner;
    struct events batches[FEED_SLOTS][SLOT_BATCHES]; /* An empty one is the end of its stream. */

    struct feed *feed;
    struct events *next, *end;
};

static bool fill_slot(void *user, unsigned slot)
{
    struct read_ahead *ahead = user;
    for (size_t i = 0; i < SLOT_BATCHES && ahead->winner != NO_WINNER; i++) {
        struct events *batch = &ahead->batches[slot][i];
        if (!source_next(ahead->source, (uint32_t)ahead->winner, batch))
            batch->count = 0;
        int64_t latest = (int64_t)ahead->tournament.keys[ahead->winner] - 1;
        for (size_t k = 0; k < batch->count; k++)
            latest = MAX(latest, batch->items[k].time);
        ahead->winner = tournament_replay(&ahead->tournament, ahead->winner,
                                          batch->count ? (uint64_t)latest + 1 : KEY_OUT);
        if (ahead->winner == NO_WINNER)
            ahead->winner = tournament_start(&ahead->tournament);
    }
    return ahead->winner != NO_WINNER;
}

struct read_ahead *read_ahead_open(struct source *source)
{
    struct read_ahead *ahead = mem_zeroed(1, sizeof *ahead);
    ahead->source = source;
    tournament_open(&ahead->tournament, source->reading->stream_count);
    for (size_t i = 0; i < source->reading->stream_count; i++)
        ahead->tournament.keys[i] = 0;
    ahead->winner = tournament_start(&ahead->tournament);
    ahead->feed = feed_open(fill_slot, ahead, true);
    return ahead;
}

bool read_ahead_next(struct read_ahead *ahead, struct events *batch)
{
    if (ahead->next == ahead->end) {
        ahead->next = ahead->batches[feed_next(ahead->feed)];
        ahead->end = ahead->next + SLOT_BATCHES;
    }
    struct events used = *batch;
    *batch = *ahead->next;
    *ahead->next++ = used;
    return batch->count > 0;
}

void read_ahead_close(struct read_ahead *ahead)
{
    if (!ahead)
        return;
    feed_close(ahead->feed);
    for (size_t i = 0; i < (size_t)FEED_SLOTS * SLOT_BATCHES; i++)
        events_free(&ahead->batches[i / SLOT_BATCHES][i % SLOT_BATCHES]);
    tournament_free(&ahead->tournament);
    free(ahead);
}
