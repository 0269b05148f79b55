#include "common/repair/stack.h"

const struct flaw_kind flaw_step_back = {.what = "state boundaries earlier than the one before",
                                         .advice = "each takes the time of that one"};

enum {
    SHORT_SEARCH = 32 /* Frames that are searched before the index is asked. */
};

void repair_add_stacks(struct repair *repair, uint32_t track)
{
    GROW_TO(repair->stacks, repair->capacity, track);
    while (repair->count <= track)
        repair->stacks[repair->count++] =
            (struct stack){.frames = mem_zeroed(2, sizeof(struct frame)), .last = -1, .due = INT64_MAX};
}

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
    stack->quick_limit = stack->in_task ? 0 : stack->capacity + 1;
    return true;
}

static uint32_t name_of(const struct frame *frame, bool by_source)
{
    return by_source ? frame->source : frame->value;
}

/* An entry of the index is never removed, so it counts only if its frame still has that name. */
static bool is_open_at(const struct stack *stack, uint64_t at, uint32_t name, bool by_source)
{
    return at > stack->floor && at <= stack->depth && name_of(&stack->frames[at], by_source) == name;
}

/* Each frame is indexed once, so this takes constant time on average. */
static NEVER_INLINE bool is_open(struct repair *repair, uint32_t track, uint32_t wanted, bool by_source)
{
    struct stack *stack = &repair->stacks[track];
    uint32_t at = stack->depth;
    while (at > stack->floor && !stack->frames[at].indexed)
        at--;
    for (at++; at <= stack->depth; at++) {
        uint32_t name = name_of(&stack->frames[at], by_source);
        struct key key = {track, name, stack->in_task};
        uint64_t known = map_get(&repair->outermost, key);
        if (known > at || !is_open_at(stack, known, name, by_source))
            map_set(&repair->outermost, key, at);
        stack->frames[at].indexed = 1;
    }
    return is_open_at(stack, map_get(&repair->outermost, (struct key){track, wanted, stack->in_task}), wanted,
                      by_source);
}

uint32_t stack_find(struct repair *repair, uint32_t track, uint32_t wanted, bool by_source)
{
    const struct stack *stack = &repair->stacks[track];
    for (uint32_t at = stack->depth; at > stack->floor; at--) {
        if (name_of(&stack->frames[at], by_source) == wanted)
            return at;
        if (UNLIKELY(stack->depth - at == SHORT_SEARCH) && !is_open(repair, track, wanted, by_source))
            break;
    }
    return 0;
}
