/* The last sample of each counter on each track. */
#ifndef TOPAJE_LAST_SAMPLES_H
#define TOPAJE_LAST_SAMPLES_H

#include "common/base/map.h"
#include "common/model/event.h"

/* Starts zeroed. */
struct last_samples {
    struct events events; /* In the order in which the counters first appeared. */
    struct map index;
};

/* Returns the sample that this one follows, for the caller to replace. A counter's first follows itself. */
static inline struct event *last_sample_of(struct last_samples *last, const struct event *sample)
{
    struct key key = {sample->track, sample->sample.type, 0};
    struct map_slot *slot = map_slot(&last->index, key);
    if (LIKELY(slot->value != MAP_ABSENT))
        return &last->events.items[slot->value];
    map_fill(&last->index, slot, key, last->events.count);
    return events_copy(&last->events, sample);
}

static inline void last_samples_free(struct last_samples *last)
{
    events_free(&last->events);
    map_free(&last->index);
}

#endif
