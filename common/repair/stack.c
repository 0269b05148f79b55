#include "common/repair/stack.h"

bool stack_make_room(struct repair *repair, struct stack *stack, uint32_t value)
{
    if (stack->depth == LIMIT_DEPTH) {
        diagnostics_refuse(repair->diagnostics,
                           "states nest more than %d deep, which is the limit; is \"%.200s\" never left?",
                           LIMIT_DEPTH, value_at(repair->defs, value)->name);
        return false;
    }
    stack->capacity = stack->capacity ? 2 * stack->capacity : 4;
    stack->frames = mem_resize(stack->frames, stack->capacity + 2, sizeof *stack->frames);
    stack->easy_depths = stack->in_task ? 0 : stack->capacity + 1;
    return true;
}
