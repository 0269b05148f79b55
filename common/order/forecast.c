#include "common/order/forecast.h"

#include "common/base/feed.h"
#include "common/order/tournament.h"

enum {
    SLOT_BATCHES = 8
};

struct forecast {
    struct source *source;
    struct tournament tournament; /* A key is 0 at first, then one more than the latest time read. */
    size_t winner;
    struct events batches[FEED_SLOTS][SLOT_BATCHES]; /* An empty one is the end of its stream. */

    struct feed *feed;
    struct events *next, *end;
};

static bool read_ahead(void *user, unsigned slot)
{
    struct forecast *forecast = user;
    for (size_t i = 0; i < SLOT_BATCHES && forecast->winner != NO_WINNER; i++) {
        struct events *batch = &forecast->batches[slot][i];
        if (!source_next(forecast->source, (uint32_t)forecast->winner, batch))
            batch->count = 0;
        int64_t latest = (int64_t)forecast->tournament.keys[forecast->winner] - 1;
        for (size_t k = 0; k < batch->count; k++)
            latest = MAX(latest, batch->items[k].time);
        forecast->winner = tournament_replay(&forecast->tournament, forecast->winner,
                                             batch->count ? (uint64_t)latest + 1 : KEY_OUT);
        if (forecast->winner == NO_WINNER)
            forecast->winner = tournament_start(&forecast->tournament);
    }
    return forecast->winner != NO_WINNER;
}

struct forecast *forecast_open(struct source *source)
{
    struct forecast *forecast = mem_zeroed(1, sizeof *forecast);
    forecast->source = source;
    tournament_open(&forecast->tournament, source->reading->stream_count);
    for (size_t i = 0; i < source->reading->stream_count; i++)
        forecast->tournament.keys[i] = 0;
    forecast->winner = tournament_start(&forecast->tournament);
    forecast->feed = feed_open(read_ahead, forecast, true);
    return forecast;
}

bool forecast_next(struct forecast *forecast, struct events *batch)
{
    if (forecast->next == forecast->end) {
        forecast->next = forecast->batches[feed_next(forecast->feed)];
        forecast->end = forecast->next + SLOT_BATCHES;
    }
    struct events used = *batch;
    *batch = *forecast->next;
    *forecast->next++ = used;
    return batch->count > 0;
}

void forecast_close(struct forecast *forecast)
{
    if (!forecast)
        return;
    feed_close(forecast->feed);
    for (size_t i = 0; i < (size_t)FEED_SLOTS * SLOT_BATCHES; i++)
        events_free(&forecast->batches[i / SLOT_BATCHES][i % SLOT_BATCHES]);
    tournament_free(&forecast->tournament);
    free(forecast);
}
