/*
 * Turns events into rows, for the CSV, the dump and the tables. A row has both ends of what it tells, so a
 * state's comes with its LEAVE, and a counter's with its next sample.
 */
#ifndef TOPAJE_ROW_WALK_H
#define TOPAJE_ROW_WALK_H

#include "common/model/last_samples.h"
#include "common/model/open_states.h"
#include "common/write/fields.h"

/* How a writer spells each kind of row. Make it a constant, so that the calls are compiled as direct ones. */
struct row_writers {
    void (*state)(void *writer, const struct event *enter, const struct event *end, size_t depth);
    void (*link)(void *writer, const struct event *link);
    void (*variable)(void *writer, const struct event *sample, int64_t end);
    void (*instant)(void *writer, const struct event *instant);
    /* Of two samples at one time, the last gives the value. With this, the first gives the attributes. */
    bool first_attributes;
};

/* Starts zeroed, apart from the first three fields. */
struct row_walk {
    void *writer;
    struct layout *layout;
    bool flat; /* A state's row ends where an inner one starts, and another starts where that ends. */
    struct open_states states;
    struct last_samples samples;
};

static inline void row_walk_flat_boundary(struct row_walk *walk, const struct row_writers *writers,
                                          const struct event *event)
{
    struct state_stack *stack = open_states_of(&walk->states, event->track);
    if (stack->depth)
        writers->state(walk->writer, &state_stack_top(stack)->enter, event, stack->depth - 1);
    state_stack_follow(stack, event);
    if (stack->depth)
        state_stack_top(stack)->enter.time = event->time;
}

static ALWAYS_INLINE void row_walk_sample(struct row_walk *walk, const struct row_writers *writers,
                                          const struct event *sample)
{
    size_t counters = walk->samples.events.count;
    struct event *before = last_sample_of(&walk->samples, sample);
    /* A container learns its end only if it is placed before the writer closes. */
    if (UNLIKELY(walk->samples.events.count > counters))
        layout_place(walk->layout, sample->track);
    if (before->time != sample->time)
        writers->variable(walk->writer, before, sample->time);
    if (before->time == sample->time && writers->first_attributes)
        before->sample = sample->sample;
    else
        *before = *sample;
}

/* Takes events as a writer gets them. */
static ALWAYS_INLINE void row_walk_add(struct row_walk *walk, const struct row_writers *writers,
                                       const struct event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct event *event = &events[i];
        if (UNLIKELY(walk->flat) && event->kind <= EVENT_LEAVE) {
            row_walk_flat_boundary(walk, writers, event);
        } else if (event->kind == EVENT_ENTER) {
            open_states_enter(&walk->states, event);
        } else if (event->kind == EVENT_LEAVE) {
            struct closed_state closed = open_states_leave(&walk->states, event);
            writers->state(walk->writer, &closed.state->enter, event, closed.depth);
        } else if (event->kind == EVENT_LINK) {
            writers->link(walk->writer, event);
        } else if (event->kind == EVENT_COUNTER) {
            row_walk_sample(walk, writers, event);
        } else if (event->kind == EVENT_INSTANT) {
            writers->instant(walk->writer, event);
        }
    }
}

/* Writes each counter's last row, which ends with its container, and frees what the walk holds. */
static inline void row_walk_close(struct row_walk *walk, const struct row_writers *writers)
{
    for (size_t i = 0; i < walk->samples.events.count; i++) {
        const struct event *sample = &walk->samples.events.items[i];
        uint32_t container = layout_place(walk->layout, sample->track);
        writers->variable(walk->writer, sample, shown_end(&walk->layout->containers[container]));
    }
    open_states_free(&walk->states);
    last_samples_free(&walk->samples);
}

#endif
