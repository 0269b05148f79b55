/* What is in force on each track, for those that follow the repair. Both structs start zeroed. */
#ifndef TOPAJE_STACKS_H
#define TOPAJE_STACKS_H

#include "common/base/map.h"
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

/* Takes any event, without asking whether it is an ENTER or a LEAVE: that cannot be predicted. */
static inline void stack_follow(struct events *stack, const struct event *event)
{
    *events_room(stack, 1) = *event;
    stack->count += (size_t)event_depth_change(event);
}

static inline void stacks_free(struct stacks *stacks)
{
    for (size_t i = 0; i < stacks->capacity; i++)
        events_free(&stacks->tracks[i]);
    free(stacks->tracks);
}

#endif
