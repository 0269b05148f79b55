#include "common/repair/stack.h"

const struct flaw_kind flaw_step_back = {"state boundaries earlier than the one before",
                                         "each takes the time of that one"};
const struct flaw_kind flaw_stray_leave = {"leaves with no enter", "they are ignored"};
const struct flaw_kind flaw_closed_by_outer = {"states closed by the leave of an outer one",
                                               "the program or its tracer left a region unended"};
const struct flaw_kind flaw_open_at_end = {
    "states open at the end",
    "they close at their timeline's last record. Some tracers never end a few, and a killed run leaves more"};
const struct flaw_kind flaw_overlap = {"states that overlap the next", "each ends where the next begins"};

struct repair *repair_open(const struct defs *defs, struct diagnostics *diagnostics, struct events *out)
{
    struct repair *repair = mem_zeroed(1, sizeof *repair);
    repair->defs = defs;
    repair->diagnostics = diagnostics;
    repair->out = out;
    return repair;
}

static void add_stacks(struct repair *repair, uint32_t track)
{
    GROW_TO(repair->stacks, repair->capacity, track);
    while (repair->count <= track)
        repair->stacks[repair->count++] =
            (struct stack){.frames = mem_zeroed(2, sizeof(struct frame)), .last = -1, .due = INT64_MAX};
}

static void enter(struct repair *repair, const struct event *event)
{
    struct event *written = stack_enter(repair, event->track, event->id);
    if (written && event->flags) {
        written->flags = event->flags;
        written->size = event->size;
        written->request = event->request;
    }
}

static void leave(struct repair *repair, const struct event *event)
{
    struct stack *stack = &repair->stacks[event->track];
    uint32_t at = stack->depth;
    while (at > stack->floor && event->id != NONE && stack->frames[at].value != event->id)
        at--;
    if (at > stack->floor) {
        diagnostics_flaw(repair->diagnostics, &flaw_closed_by_outer, stack->depth - at);
        stack_cut(repair, event->track, at - 1);
    } else if (stack->depth > stack->floor && value_at(repair->defs, event->id)->task &&
               value_at(repair->defs, stack->frames[stack->depth].value)->task) {
        stack_cut(repair, event->track, stack->depth - 1);
    } else {
        diagnostics_flaw(repair->diagnostics, &flaw_stray_leave, 1);
    }
}

static void sample(struct repair *repair, const struct event *event)
{
    struct stack *stack = &repair->stacks[event->track];
    if (event->time >= stack->due)
        flat_settle(repair, event->track);
    stack->last_sample = MAX(stack->last_sample, event->time);
    events_copy(repair->out, event)->time = stack->last_sample;
}

static void take_one(struct repair *repair, const struct event *event, struct pair *pair)
{
    struct stack *stack = &repair->stacks[event->track];
    if (event->kind != EVENT_LINK && !(event->flags & FLAG_REMOTE))
        stack->last = MAX(stack->last, event->time);
    switch (event->kind) {
    case EVENT_ENTER:
    case EVENT_LEAVE:
        stack_advance(repair, stack, event->time);
        (event->kind == EVENT_ENTER ? enter : leave)(repair, event);
        break;
    case EVENT_TOUCH:
        break;
    case EVENT_SWITCH:
        flat_switch(repair, event);
        break;
    case EVENT_INTERVAL:
        flat_interval(repair, event);
        break;
    case EVENT_TASK_SWITCH:
        tasks_switch(repair, event);
        break;
    case EVENT_TASK_END:
        tasks_end(repair, event);
        break;
    case EVENT_COUNTER:
    case EVENT_TEXT:
    case EVENT_INSTANT:
        sample(repair, event);
        break;
    default:
        if (pair)
            pair_take(pair, event);
    }
}

/* Takes ENTERs and LEAVEs while they need no repair, with no branch on which: that cannot be predicted. */
static const struct event *take_easy(struct repair *repair, const struct event *event,
                                     const struct event *end)
{
    struct stack *stacks = repair->stacks;
    size_t tracks = repair->count;
    struct event *out = events_room(repair->out, (size_t)(end - event));
    for (; event < end && event->kind <= EVENT_LEAVE && LIKELY(event->track < tracks); event++) {
        struct stack *stack = &stacks[event->track];
        uint32_t leaves = event->kind, depth = stack->depth + 1 - 2 * leaves;
        struct frame *top = &stack->frames[stack->depth];
        uint32_t mismatch = (top->value ^ event->id) & -leaves;
        if (UNLIKELY(depth >= stack->easy_depths || event->time < stack->boundary ||
                     (mismatch && event->id != NONE)))
            break;
        top[1].value = event->id;
        stack->depth = depth;
        stack->boundary = event->time;
        *out++ = *event;
    }
    repair->out->count = (size_t)(out - repair->out->items);
    return event;
}

void repair_take(struct repair *repair, const struct events *batch, struct pair *pair)
{
    for (const struct event *event = batch->items, *end = batch->count ? event + batch->count : event;
         event != end; event++) {
        if (event->kind <= EVENT_LEAVE && (event = take_easy(repair, event, end)) == end)
            break;
        if (UNLIKELY(event->track >= repair->count))
            add_stacks(repair, event->track);
        take_one(repair, event, pair);
    }
}

static uint32_t timeline_of(const struct repair *repair, uint32_t id)
{
    const struct track *track = track_at(repair->defs, id);
    return track->kind == TRACK_SIDE ? track->owner : id;
}

int64_t repair_last(const struct repair *repair, uint32_t track)
{
    uint32_t timeline = timeline_of(repair, track);
    return timeline < repair->count ? repair->stacks[timeline].last : -1;
}

void repair_finish(struct repair *repair, int64_t horizon)
{
    for (uint32_t track = 0; track < repair->count; track++) { /* A timeline's id is below its sides'. */
        struct stack *stack = &repair->stacks[track], *timeline = &repair->stacks[timeline_of(repair, track)];
        if (stack->last >= 0)
            timeline->last = MAX(timeline->last, MAX(stack->last, stack->boundary));
    }
    for (uint32_t track = 0; track < repair->count; track++) {
        struct stack *stack = &repair->stacks[track];
        if (stack->due < ENDLESS)
            flat_settle(repair, track);
        stack->boundary = repair_last(repair, track);
        /* Where values merely follow one another, there is always a last one. */
        if (stack->boundary <= horizon &&
            !type_at(repair->defs, track_at(repair->defs, track)->type)->guessed)
            diagnostics_flaw(repair->diagnostics, &flaw_open_at_end, stack->depth);
        stack_cut(repair, track, 0);
    }
}

void repair_close(struct repair *repair)
{
    for (size_t i = 0; i < repair->count; i++)
        free(repair->stacks[i].frames);
    map_free(&repair->parked);
    free(repair->parked_states);
    free(repair->stacks);
    free(repair);
}
