#include "common/repair/stack.h"

void stack_advance(struct repair *repair, struct stack *stack, int64_t time)
{
    if (LIKELY(time >= stack->boundary))
        stack->boundary = time;
    else
        report_flaw(repair->report, &flaw_step_back, 1);
}

struct frame *stack_grow(struct repair *repair, struct stack *stack, uint32_t value)
{
    if (UNLIKELY(stack->depth == stack->capacity)) {
        if (stack->depth == LIMIT_DEPTH) {
            report_refusal(repair->report,
                           "states nest more than %d deep, which is the limit; is \"%.200s\" never left?",
                           LIMIT_DEPTH, value_at(repair->defs, value)->name);
            return NULL;
        }
        stack->capacity = stack->capacity ? 2 * stack->capacity : 4;
        stack->frames = mem_resize(stack->frames, stack->capacity + 2, sizeof *stack->frames);
        stack->easy_depth = stack->in_task ? 0 : stack->capacity;
    }
    stack->frames[++stack->depth] = (struct frame){.value = value};
    return &stack->frames[stack->depth];
}

struct event *stack_enter(struct repair *repair, uint32_t track, uint32_t value)
{
    struct stack *stack = &repair->stacks[track];
    if (!stack_grow(repair, stack, value))
        return NULL;
    struct event *enter = events_add(repair->out, EVENT_ENTER, stack->boundary, track, value);
    if (stack->in_task) {
        enter->flags = FLAG_TASK;
        enter->request = stack->task;
    }
    return enter;
}

void stack_cut(struct repair *repair, uint32_t track, uint32_t depth)
{
    struct stack *stack = &repair->stacks[track];
    for (; stack->depth > depth; stack->depth--)
        events_add(repair->out, EVENT_LEAVE, stack->boundary, track, NONE);
}
