/*
 * Follows the open states of every track. It serves all that comes after the repair, where each LEAVE ends
 * the innermost state of its track.
 */
#ifndef TOPAJE_OPEN_STATES_H
#define TOPAJE_OPEN_STATES_H

#include "common/model/attributes.h"

struct open_state {
    struct event enter;
    int64_t in_children; /* The time so far in the states directly inside it. */
    uint32_t path;       /* Set by call_paths_enter() for those who need it; see call_paths.h. */
    bool marked;         /* The follower's user may set this. It starts false. */
};

/* The open states of one track, outermost first. */
struct state_stack {
    struct open_state *items;
    size_t depth, capacity;
};

/* Starts zeroed. */
struct open_states {
    struct state_stack *tracks;
    size_t capacity;
};

/* A state that has just ended. Its pointer is valid until its track's next ENTER. */
struct closed_state {
    const struct open_state *state;
    int64_t start, duration;
    int64_t exclusive; /* The duration without that of the states inside it. */
    size_t depth;      /* 0 for an outermost state. */
};

/* The pointer is valid until a track with a higher id is named. */
static inline struct state_stack *open_states_of(struct open_states *states, uint32_t track)
{
    GROW_TO(states->tracks, states->capacity, track);
    return &states->tracks[track];
}

/* Returns NULL if no state is open. */
static inline struct open_state *state_stack_top(const struct state_stack *stack)
{
    return stack->depth ? &stack->items[stack->depth - 1] : NULL;
}

/* Returns the value of the innermost state, or NONE. */
static inline uint32_t state_stack_value(const struct state_stack *stack)
{
    return stack->depth ? stack->items[stack->depth - 1].enter.value : NONE;
}

/* Writes the event into the free place above the top, and returns that place. */
static inline struct open_state *state_stack_prepare(struct state_stack *stack, const struct event *event)
{
    GROW_TO(stack->items, stack->capacity, stack->depth);
    struct open_state *state = &stack->items[stack->depth];
    state->enter = *event;
    state->in_children = 0;
    state->path = 0;
    state->marked = false;
    return state;
}

static inline struct open_state *open_states_enter(struct open_states *states, const struct event *enter)
{
    struct state_stack *stack = open_states_of(states, enter->track);
    struct open_state *state = state_stack_prepare(stack, enter);
    stack->depth++;
    return state;
}

static inline struct closed_state open_states_leave(struct open_states *states, const struct event *leave)
{
    struct state_stack *stack = &states->tracks[leave->track];
    struct open_state *state = &stack->items[--stack->depth];
    int64_t duration = leave->time - state->enter.time;
    if (stack->depth)
        state[-1].in_children += duration;
    return (struct closed_state){state, state->enter.time, duration, duration - state->in_children,
                                 stack->depth};
}

/*
 * Takes an event of any kind, for those who only need to know what is open: it keeps no exclusive times.
 * It does not branch on the kind, which the processor cannot predict.
 */
static inline void state_stack_follow(struct state_stack *stack, const struct event *event)
{
    state_stack_prepare(stack, event);
    stack->depth += (size_t)event_depth_change(event);
}

/* Appends the ENTER of each open state, in an order in which a stage can take them. */
void open_states_list(const struct open_states *states, struct events *out);
/* Saves or loads the ENTERs with their attributes. Exclusive times, paths and marks start afresh. */
void open_states_snapshot(struct open_states *states, struct attribute_store *store,
                          struct snapshot *snapshot);
void open_states_free(struct open_states *states);

#endif
