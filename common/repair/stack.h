/* The insides of the repair stage, shared by its files. */
#ifndef TOPAJE_REPAIR_STACK_H
#define TOPAJE_REPAIR_STACK_H

#include "common/repair/repair.h"

#define ENDLESS (INT64_MAX - 1) /* As `due`. */
#define SOURCE_MASK ((1U << 30) - 1)

struct frame {
    uint32_t value;
    uint32_t source : 30;  /* Of a SWITCH. */
    uint32_t indexed : 1;  /* `outermost` has seen it, and so all the frames below it. */
    uint32_t reopened : 1; /* It was cut because a state below it ended. */
};

struct stack {
    struct frame *frames; /* From index 1, so that an empty stack has a top to look at. */
    uint32_t depth, capacity;
    uint32_t floor;       /* States up to here are not the running task's. */
    uint32_t quick_limit; /* Below this depth, follow_sound_events() may push and pop. 0 in a task. */
    int64_t boundary;     /* The last ENTER or LEAVE. */
    int64_t last;         /* The latest record, or -1. */
    int64_t due;          /* From then on, flat_write_due() has something to write. Else INT64_MAX. */
    uint32_t unwritten;   /* Frames at the top that began at `boundary`, and whose ENTER is still to come. */
    bool in_task;
    uint64_t team, task;
    struct events held;     /* COLLECTIVE events that wait for those ENTERs. */
    uint64_t *sample_times; /* The latest of each of the first types. */
    size_t sample_capacity;
};

struct repair {
    struct stage stage;
    struct stage_context *context;
    const struct defs *defs;
    struct diagnostics *diagnostics;
    struct events out;
    struct stack *stacks;
    size_t count, capacity;
    struct map suspended; /* For each suspended task, the index of its outermost state. */
    struct suspended_state {
        uint32_t value, next;
    } * suspended_states;
    size_t suspended_used, suspended_capacity;
    uint32_t suspended_free;
    struct map totals;       /* The last value of each counter that accumulates, on each track. */
    struct map sample_times; /* The latest of each of the other types, on each track. */
    /* For deep stacks: where a value or a source is first open. It is rebuilt where `indexed` is clear. */
    struct map outermost;
};

/* Gives each track up to this one a stack. */
void repair_add_stacks(struct repair *repair, uint32_t track);
void repair_snapshot(struct stage *stage, struct snapshot *snapshot);

/* False once the run is refused. */
bool stack_make_room(struct repair *repair, struct stack *stack, uint32_t value);

/* The depth of the running task's innermost frame with that value or source, or 0. Finding none is cheap. */
uint32_t stack_find(struct repair *repair, uint32_t track, uint32_t wanted, bool by_source);

/* Moves the boundary to `time`, unless that is a step back. */
static inline void stack_advance(struct repair *repair, struct stack *stack, int64_t time)
{
    if (LIKELY(time >= stack->boundary))
        stack->boundary = time;
    else
        diagnostics_flaw(repair->diagnostics, &flaw_step_back, 1);
}

/* Adds a frame and writes nothing. False once the run is refused. */
static inline bool stack_grow(struct repair *repair, struct stack *stack, uint32_t value, uint32_t source)
{
    if (UNLIKELY(stack->depth == stack->capacity) && !stack_make_room(repair, stack, value))
        return false;
    stack->frames[++stack->depth] = (struct frame){value, .source = source & SOURCE_MASK};
    return true;
}

/* These two write their events at the boundary. NULL once the run is refused. */
static inline struct event *stack_enter(struct repair *repair, uint32_t track, uint32_t value)
{
    struct stack *stack = &repair->stacks[track];
    if (!stack_grow(repair, stack, value, 0))
        return NULL;
    struct event *enter = events_add(&repair->out, EVENT_ENTER, stack->boundary, track, value);
    if (stack->in_task) {
        enter->flags = FLAG_TASK;
        enter->state.task = stack->task;
    }
    return enter;
}

static inline void stack_cut(struct repair *repair, uint32_t track, uint32_t depth)
{
    struct stack *stack = &repair->stacks[track];
    for (; stack->depth > depth; stack->depth--)
        events_add(&repair->out, EVENT_LEAVE, stack->boundary, track, NONE);
}

/* flat.c */
void flat_interval(struct repair *repair, const struct event *event);
void flat_switch(struct repair *repair, const struct event *event);
/* Writes what was put off: the end of an interval, or the unwritten frames. */
void flat_write_due(struct repair *repair, uint32_t track);

/* samples.c */
void samples_take(struct repair *repair, const struct event *event);

/* tasks.c */
void tasks_switch(struct repair *repair, const struct event *event);
void tasks_end(struct repair *repair, const struct event *event);

#endif
