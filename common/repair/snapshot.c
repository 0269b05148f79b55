/* The repair stage in an index. */
#include "common/repair/stack.h"

static void snapshot_stack(struct repair *repair, struct stack *stack, struct snapshot *snapshot)
{
    struct stack plain = *stack;
    plain.frames = NULL;
    plain.held = (struct events){0};
    plain.sample_times = NULL;
    SNAPSHOT(snapshot, plain);
    if (snapshot->loading) {
        plain.frames = mem_resize(stack->frames, plain.capacity + 2, sizeof *plain.frames);
        plain.held = stack->held;
        plain.sample_times =
            mem_resize(stack->sample_times, plain.sample_capacity, sizeof *plain.sample_times);
        *stack = plain;
    }
    snapshot_bytes(snapshot, stack->frames, (stack->depth + 1) * sizeof *stack->frames);
    snapshot_bytes(snapshot, stack->sample_times, stack->sample_capacity * sizeof *stack->sample_times);
    events_snapshot(&stack->held, repair->defs->attributes, snapshot);
}

void repair_snapshot(struct stage *stage, struct snapshot *snapshot)
{
    struct repair *repair = (struct repair *)stage;
    size_t count = snapshot_count(snapshot, repair->count);
    for (uint32_t track = 0; track < count; track++) {
        repair_add_stacks(repair, track);
        snapshot_stack(repair, &repair->stacks[track], snapshot);
    }
    snapshot_map(snapshot, &repair->suspended);
    SNAPSHOT_ARRAY(snapshot, repair->suspended_states, repair->suspended_used, repair->suspended_capacity);
    SNAPSHOT(snapshot, repair->suspended_free);
    snapshot_map(snapshot, &repair->totals);
    snapshot_map(snapshot, &repair->sample_times);
    snapshot_map(snapshot, &repair->outermost);
}
