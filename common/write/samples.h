/* The last sample of each counter on each track, whose row ends with the next. Starts zeroed. */
#ifndef TOPAJE_SAMPLES_H
#define TOPAJE_SAMPLES_H

#include "common/base/map.h"
#include "common/model/event.h"

struct samples {
    struct events last;
    struct map index;
};

/* True if the sample ends the row of an earlier one, which is then in `ended`. Of two at one time only the
 * last gets a row, as in pj_dump. */
static inline bool samples_replace(struct samples *samples, const struct event *sample, struct event *ended)
{
    struct key key = {sample->track, sample->sample.type, 0};
    struct map_slot *slot = map_slot(&samples->index, key);
    if (slot->value == MAP_ABSENT) {
        map_fill(&samples->index, slot, key, samples->last.count);
        events_copy(&samples->last, sample);
        return false;
    }
    *ended = samples->last.items[slot->value];
    samples->last.items[slot->value] = *sample;
    return ended->time != sample->time;
}

static inline void samples_free(struct samples *samples)
{
    events_free(&samples->last);
    map_free(&samples->index);
}

#endif
