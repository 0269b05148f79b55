/* Counter samples and instants. Paje wants those of one type on one track in order, and nothing more. */
#include <math.h>

#include "common/repair/stack.h"

enum {
    FIRST_TYPES =
        64 /* These have their latest times in an array of the track, which is quicker than a map. */
};

const struct flaw_kind flaw_sample_steps_back = {
    .what = "counter samples and instants earlier than the one before of their type",
    .advice = "each takes the time of that one, and a sample then replaces it"};

/* A counter starts from 0. */
static NEVER_INLINE void accumulate(struct repair *repair, struct event *counter)
{
    struct key key = {counter->track, counter->sample.type, 0};
    struct map_slot *slot = map_slot(&repair->totals, key);
    double total = number_as_real(counter->sample.number);
    if (counter->sample.relative && slot->value != MAP_ABSENT)
        total += (struct number){.whole = slot->value}.real;
    counter->sample = (struct sample){number_real(isnan(total) ? NAN : total), .type = counter->sample.type};
    map_fill(&repair->totals, slot, key, counter->sample.number.whole);
}

static uint64_t *latest_time(struct repair *repair, uint32_t track, uint32_t type)
{
    struct stack *stack = &repair->stacks[track];
    if (type < FIRST_TYPES) {
        GROW_TO(stack->sample_times, stack->sample_capacity, type);
        return &stack->sample_times[type];
    }
    struct key key = {track, type, 0};
    struct map_slot *slot = map_slot(&repair->sample_times, key);
    if (slot->value == MAP_ABSENT)
        map_fill(&repair->sample_times, slot, key, 0);
    return &slot->value;
}

void samples_take(struct repair *repair, const struct event *event)
{
    if (event->time >= repair->stacks[event->track].due)
        flat_write_due(repair, event->track);
    struct event *written = events_copy(&repair->out, event);
    uint64_t *latest = latest_time(repair, event->track, event->sample.type);
    if (UNLIKELY(event->time < (int64_t)*latest)) {
        diagnostics_flaw(repair->diagnostics, &flaw_sample_steps_back, 1);
        written->time = (int64_t)*latest;
    }
    *latest = (uint64_t)written->time;
    if (UNLIKELY(type_at(repair->defs, event->sample.type)->accumulates))
        accumulate(repair, written);
}
