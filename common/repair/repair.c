#include "common/repair/stack.h"

#include "common/base/prefetch.h"

const struct flaw_kind flaw_stray_leave = {.what = "leaves with no enter", .advice = "they are ignored"};
const struct flaw_kind flaw_closed_by_outer = {.what = "states closed by the leave of an outer one",
                                               .advice = "the program or its tracer left a region unended"};
const struct flaw_kind flaw_open_at_end = {.what = "states open at the end",
                                           .advice = "they close at their timeline's last record. Some "
                                                     "tracers never end a few, and a killed run leaves more"};

enum {
    MANY_TRACKS = 512
};

static void enter(struct repair *repair, const struct event *event)
{
    struct event *written = stack_enter(repair, event->track, event->value);
    if (!written)
        return;
    written->attributes = event->attributes;
    if (event->flags) {
        written->flags = event->flags;
        written->state = event->state;
    }
}

/* The depth of the state that a LEAVE ends, or 0 if there is none. */
static uint32_t find_frame(struct repair *repair, const struct event *leave)
{
    const struct stack *stack = &repair->stacks[leave->track];
    if (stack->depth == stack->floor)
        return 0;
    uint32_t at = leave->value == NONE ? stack->depth : stack_find(repair, leave->track, leave->value, false);
    if (at)
        return at;
    bool renamed =
        value_at(repair->defs, leave->value)->meaning.construct == CONSTRUCT_TASK &&
        value_at(repair->defs, stack->frames[stack->depth].value)->meaning.construct == CONSTRUCT_TASK;
    return renamed ? stack->depth : 0;
}

static void leave(struct repair *repair, const struct event *event)
{
    uint32_t at = find_frame(repair, event);
    if (!at) {
        diagnostics_flaw(repair->diagnostics, &flaw_stray_leave, 1);
        return;
    }
    diagnostics_flaw(repair->diagnostics, &flaw_closed_by_outer, repair->stacks[event->track].depth - at);
    stack_cut(repair, event->track, at - 1);
    repair->out.items[repair->out.count - 1].attributes = event->attributes;
}

static void take_one(struct repair *repair, const struct event *event)
{
    struct stack *stack = &repair->stacks[event->track];
    if (event->kind != EVENT_LINK && event->kind != EVENT_END && !(event->flags & FLAG_REMOTE))
        stack->last = MAX(stack->last, event->time);
    switch (event->kind) {
    case EVENT_ENTER:
    case EVENT_LEAVE:
        stack_advance(repair, stack, event->time);
        (event->kind == EVENT_ENTER ? enter : leave)(repair, event);
        break;
    case EVENT_TOUCH:
        break;
    case EVENT_RESET:
        stack_advance(repair, stack, event->time);
        stack_cut(repair, event->track, 0);
        break;
    case EVENT_SWITCH:
        flat_switch(repair, event);
        break;
    case EVENT_INTERVAL:
        flat_interval(repair, event);
        break;
    case EVENT_COLLECTIVE:
        events_copy(stack->unwritten ? &stack->held : &repair->out, event);
        break;
    case EVENT_TASK_SWITCH:
        tasks_switch(repair, event);
        break;
    case EVENT_TASK_END:
        tasks_end(repair, event);
        break;
    case EVENT_COUNTER:
    case EVENT_INSTANT:
        samples_take(repair, event);
        break;
    default:
        events_copy(&repair->out, event);
    }
}

static inline bool is_boundary_or_half(const struct event *event)
{
    const unsigned kinds = 1U << EVENT_ENTER | 1U << EVENT_LEAVE | 1U << EVENT_SEND | 1U << EVENT_RECEIVE |
                           1U << EVENT_POST | 1U << EVENT_SEND_DONE;
    return kinds >> event->kind & 1;
}

/* Follows such events for as long as they need no repair. It has no branch on their kind, since that cannot
 * be predicted. */
static const struct event *follow_sound_events(struct repair *repair, const struct event *event,
                                               const struct event *end)
{
    struct stack *stacks = repair->stacks;
    size_t tracks = repair->count;
    for (; event < end && is_boundary_or_half(event) && LIKELY(event->track < tracks); event++) {
        struct stack *stack = &stacks[event->track];
        int64_t move = event_depth_change(event), time = event->time, step = time - stack->boundary;
        uint32_t depth = stack->depth + (uint32_t)move, value = event->value;
        struct frame *top = &stack->frames[stack->depth];
        if (UNLIKELY(step < 0 || depth >= stack->quick_limit || event->flags & FLAG_REMOTE ||
                     ((top->value ^ value) & (move >> 1) && value != NONE)))
            break;
        top[1] = (struct frame){.value = value};
        stack->depth = depth;
        stack->boundary += step * (move & 1);
        stack->last = MAX(stack->last, time);
    }
    return event;
}

/* With thousands of tracks, each one's stack has left the cache since its last event. */
static void prefetch_stacks(const struct repair *repair, const struct events *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        const struct stack *stack = &repair->stacks[MIN(batch->items[i].track, repair->count - 1)];
        prefetch(&stack->last);
        prefetch(stack->frames + stack->depth);
    }
}

static void repair_take(struct stage *stage, struct events *batch)
{
    struct repair *repair = (struct repair *)stage;
    if (repair->count > MANY_TRACKS)
        prefetch_stacks(repair, batch);
    for (const struct event *event = batch->items, *end = event + batch->count; event != end; event++) {
        if (is_boundary_or_half(event)) {
            const struct event *stop = follow_sound_events(repair, event, end);
            if (event == batch->items && stop == end) {
                stage_hand_on(stage, batch);
                return;
            }
            events_append(&repair->out, event, stop);
            event = stop;
            if (event == end)
                break;
        }
        if (UNLIKELY(event->track >= repair->count))
            repair_add_stacks(repair, event->track);
        take_one(repair, event);
    }
    stage_hand_on(stage, &repair->out);
}

static uint32_t timeline_of(const struct repair *repair, uint32_t id)
{
    const struct track *track = track_at(repair->defs, id);
    return track->kind == TRACK_SIDE ? track->owner : id;
}

/* The counters of a host or a process tell nothing of its lifetime, unless the trace declares its container.
 */
static void find_track_ends(struct repair *repair)
{
    struct stage_context *context = repair->context;
    for (uint32_t track = 0; track < repair->defs->tracks.count;
         track++) { /* A timeline's id is below its sides'. */
        repair_add_stacks(repair, track);
        struct stack *stack = &repair->stacks[track], *timeline = &repair->stacks[timeline_of(repair, track)];
        if (stack->last >= 0)
            timeline->last = MAX(timeline->last, MAX(stack->last, stack->boundary));
    }
    context->track_count = repair->defs->tracks.count;
    context->track_ends = mem_zeroed(context->track_count, sizeof *context->track_ends);
    for (uint32_t track = 0; track < context->track_count; track++) {
        int64_t last = repair->stacks[timeline_of(repair, track)].last;
        const struct track *own = track_at(repair->defs, track);
        bool has_lifetime = own->kind <= TRACK_SIDE || own->node != NONE;
        context->track_ends[track] = has_lifetime ? last : -1;
        context->end = MAX(context->end, last);
    }
}

static void repair_finish(struct stage *stage)
{
    struct repair *repair = (struct repair *)stage;
    find_track_ends(repair);
    for (uint32_t track = 0; track < repair->context->track_count; track++) {
        struct stack *stack = &repair->stacks[track];
        if (stack->due < ENDLESS)
            flat_write_due(repair, track);
        stack->boundary = repair->context->track_ends[track];
        /* Where values merely follow one another, there is always a last one. */
        if (stack->boundary <= repair->context->read_until &&
            !type_at(repair->defs, track_at(repair->defs, track)->type)->may_nest)
            for (uint32_t at = 1; at <= stack->depth; at++)
                diagnostics_flaw(repair->diagnostics, &flaw_open_at_end,
                                 !value_at(repair->defs, stack->frames[at].value)->open_ended);
        stack_cut(repair, track, 0);
    }
    stage_hand_on(stage, &repair->out);
}

static void repair_close(struct stage *stage)
{
    struct repair *repair = (struct repair *)stage;
    for (size_t i = 0; i < repair->count; i++) {
        free(repair->stacks[i].frames);
        events_free(&repair->stacks[i].held);
        free(repair->stacks[i].sample_times);
    }
    map_free(&repair->outermost);
    map_free(&repair->sample_times);
    map_free(&repair->suspended);
    map_free(&repair->totals);
    events_free(&repair->out);
    free(repair->suspended_states);
    free(repair->stacks);
    free(repair);
}

struct stage *repair_open(struct stage_context *context)
{
    struct repair *repair = mem_zeroed(1, sizeof *repair);
    repair->stage = (struct stage){
        .take = repair_take, .finish = repair_finish, .snapshot = repair_snapshot, .close = repair_close};
    repair->context = context;
    repair->defs = context->defs;
    repair->diagnostics = context->diagnostics;
    return &repair->stage;
}
