/* A task's states go with it: off the thread when it is suspended, and onto whichever one resumes it. */
#include "common/repair/stack.h"

static struct key task_key(const struct repair *repair, uint32_t track, uint64_t team, uint64_t task)
{
    return (struct key){track_at(repair->defs, track)->process, team, task};
}

static uint32_t suspend_state(struct repair *repair, uint32_t value, uint32_t next)
{
    uint32_t index;
    if (repair->suspended_free) {
        index = repair->suspended_free - 1;
        repair->suspended_free = repair->suspended_states[index].next;
    } else if (repair->suspended_used < LIMIT_SUSPENDED) {
        index = (uint32_t)repair->suspended_used++;
        GROW_TO(repair->suspended_states, repair->suspended_capacity, index);
    } else {
        diagnostics_refuse(repair->diagnostics,
                           "suspended tasks hold more than %d states, which is the limit", LIMIT_SUSPENDED);
        return next;
    }
    repair->suspended_states[index] = (struct suspended_state){value, next};
    return index;
}

/* Forgets the task's states, having entered them on `track` unless that is NONE. */
static void resume_or_forget(struct repair *repair, struct key key, uint32_t track)
{
    for (uint32_t index = (uint32_t)map_take(&repair->suspended, key), next; index != NONE; index = next) {
        struct suspended_state *state = &repair->suspended_states[index];
        if (track != NONE)
            stack_enter(repair, track, state->value);
        next = state->next;
        state->next = repair->suspended_free;
        repair->suspended_free = index + 1;
    }
}

static void run_implicit_task(struct stack *stack)
{
    stack->in_task = false;
    stack->floor = 0;
    stack->quick_limit = stack->capacity ? stack->capacity + 1 : 0;
}

static void leave_task(struct repair *repair, uint32_t track)
{
    stack_cut(repair, track, repair->stacks[track].floor);
    run_implicit_task(&repair->stacks[track]);
}

/* Under this key, `suspended` has the floor of a task that is held. No process has such a number. */
static struct key held_key(const struct event *event)
{
    return (struct key){(uint64_t)NONE << 32 | event->track, event->task.team, event->task.id};
}

void tasks_switch(struct repair *repair, const struct event *event)
{
    struct stack *stack = &repair->stacks[event->track];
    stack_advance(repair, stack, event->time);
    if (event->task.nesting == TASK_HOLDS) {
        map_set(&repair->suspended, held_key(event), stack->floor);
        run_implicit_task(stack);
        return;
    }
    if (stack->in_task) {
        struct key key = task_key(repair, event->track, stack->team, stack->task);
        uint32_t outermost = NONE;
        resume_or_forget(repair, key, NONE);
        for (uint32_t at = stack->depth; at > stack->floor; at--)
            outermost = suspend_state(repair, stack->frames[at].value, outermost);
        if (outermost != NONE)
            map_set(&repair->suspended, key, outermost);
        leave_task(repair, event->track);
    }
    if (event->task.implicit)
        return;
    stack->in_task = true;
    uint64_t held =
        event->task.nesting == TASK_GOES_ON ? map_take(&repair->suspended, held_key(event)) : MAP_ABSENT;
    stack->floor = (uint32_t)MIN(held, stack->depth);
    stack->quick_limit = 0;
    stack->team = event->task.team;
    stack->task = event->task.id;
    resume_or_forget(repair, task_key(repair, event->track, event->task.team, event->task.id), event->track);
}

void tasks_end(struct repair *repair, const struct event *event)
{
    struct stack *stack = &repair->stacks[event->track];
    stack_advance(repair, stack, event->time);
    if (stack->in_task && stack->team == event->task.team && stack->task == event->task.id)
        leave_task(repair, event->track);
    else
        resume_or_forget(repair, task_key(repair, event->track, event->task.team, event->task.id), NONE);
}
