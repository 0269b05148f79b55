/* The open states of each track, for the stages that follow the repair. Starts zeroed. */
#ifndef TOPAJE_STACKS_H
#define TOPAJE_STACKS_H

#include "common/model/event.h"

struct stacks {
    struct events *tracks; /* Their ENTER events, outermost first. */
    size_t capacity;
};

static inline struct events *stacks_of(struct stacks *stacks, uint32_t track)
{
    GROW_TO(stacks->tracks, stacks->capacity, track);
    return &stacks->tracks[track];
}

static inline struct event *stacks_push(struct stacks *stacks, const struct event *enter)
{
    return events_copy(stacks_of(stacks, enter->track), enter);
}

/* The ENTER that a LEAVE closes, valid until the next push. The track's `count` is then its depth. */
static inline struct event *stacks_pop(struct stacks *stacks, const struct event *leave)
{
    struct events *stack = &stacks->tracks[leave->track];
    return &stack->items[--stack->count];
}

static inline void stacks_free(struct stacks *stacks)
{
    for (size_t i = 0; i < stacks->capacity; i++)
        events_free(&stacks->tracks[i]);
    free(stacks->tracks);
}

#endif
