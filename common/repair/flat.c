/* States that a trace gives as intervals, or as a value that holds until the next. */
#include "common/repair/stack.h"

const struct flaw_kind flaw_overlap = {.what = "states that overlap the next",
                                       .advice = "each ends where the next begins"};

/* A SWITCH with a site waits in `held`, so that frames need no room for one. It is used once. */
static void give_site(struct events *held, struct event *enter)
{
    for (size_t i = 0; i < held->count; i++) {
        struct event *event = &held->items[i];
        if (event->kind == EVENT_SWITCH && event->value == enter->value) {
            enter->flags = FLAG_SITE;
            enter->state.site = event->flat.site;
            event->value = NONE;
            return;
        }
    }
}

/* Writes the ENTERs that are due, up to the frame at `depth`. */
static inline void write_frames(struct repair *repair, uint32_t track, uint32_t depth)
{
    struct stack *stack = &repair->stacks[track];
    struct events *held = &stack->held;
    for (uint32_t at = stack->depth - stack->unwritten + 1; at <= depth; at++, stack->unwritten--) {
        struct event *enter =
            events_add(&repair->out, EVENT_ENTER, stack->boundary, track, stack->frames[at].value);
        if (held->count)
            give_site(held, enter);
    }
    size_t waiting = 0;
    for (size_t i = 0; i < held->count; i++) {
        if (held->items[i].kind != EVENT_SWITCH)
            events_copy(&repair->out, &held->items[i]);
        else if (stack->unwritten && held->items[i].value != NONE)
            held->items[waiting++] = held->items[i];
    }
    held->count = waiting;
}

void flat_write_due(struct repair *repair, uint32_t track)
{
    struct stack *stack = &repair->stacks[track];
    if (stack->unwritten) {
        write_frames(repair, track, stack->depth);
    } else {
        stack->boundary = stack->due;
        stack_cut(repair, track, 0);
    }
    stack->due = INT64_MAX;
}

static NEVER_INLINE void any_interval(struct repair *repair, const struct event *event)
{
    struct stack *stack = &repair->stacks[event->track];
    int64_t end = event->time + event->interval.duration;
    if (stack->due != INT64_MAX) {
        if (UNLIKELY(stack->due > MAX(event->time, stack->boundary))) {
            diagnostics_flaw(repair->diagnostics, &flaw_overlap, stack->due != ENDLESS);
            stack->due = MAX(event->time, stack->boundary);
        }
        flat_write_due(repair, event->track);
    }
    stack_advance(repair, stack, event->time);
    stack->last = MAX(stack->last, end);
    struct event *enter = stack_enter(repair, event->track, event->value);
    if (enter) {
        enter->flags = event->flags;
        stack->due = event->interval.endless ? ENDLESS : MAX(end, stack->boundary);
    }
}

/*
 * Paje can only end the innermost state, so those of other sources above it end too, and start again.
 * Since an ENTER is put off until time moves on, that leaves no empty slivers when they end together.
 */
static void end_frame(struct repair *repair, uint32_t track, uint32_t at)
{
    struct stack *stack = &repair->stacks[track];
    uint32_t written = stack->depth - stack->unwritten;
    if (at > written && !stack->frames[at].reopened) {
        write_frames(repair, track, at);
        written = at;
    }
    for (; written >= at; written--) {
        events_add(&repair->out, EVENT_LEAVE, stack->boundary, track, NONE);
        stack->frames[written].reopened = 1;
    }
    for (stack->depth--; at <= stack->depth; at++) {
        stack->frames[at] = stack->frames[at + 1];
        stack->frames[at].indexed = 0;
    }
    stack->unwritten = stack->depth - written;
}

static NEVER_INLINE void any_switch(struct repair *repair, const struct event *event)
{
    struct stack *stack = &repair->stacks[event->track];
    if (event->time >= stack->due)
        flat_write_due(repair, event->track);
    stack_advance(repair, stack, event->time);
    if (event->value == NONE ||
        !(event->flat.nested || type_at(repair->defs, track_at(repair->defs, event->track)->type)->nested)) {
        uint32_t at = stack_find(repair, event->track, event->flat.source & SOURCE_MASK, true);
        if (at)
            end_frame(repair, event->track, at);
    }
    if (event->value != NONE)
        stack->unwritten += stack_grow(repair, stack, event->value, event->flat.source);
    if (event->flags & FLAG_SITE && stack->unwritten)
        events_copy(&stack->held, event);
    stack->due = stack->unwritten ? stack->boundary + 1 : INT64_MAX;
}

/* Most flat states have their track to themselves, and come in order. The rest of this file does any
 * other. */
static inline bool is_easy(const struct repair *repair, const struct stack *stack, const struct event *event)
{
    return event->time > stack->boundary && stack->capacity && repair->out.count + 2 < repair->out.capacity;
}

static inline void put(struct repair *repair, enum event_kind kind, int64_t time, uint32_t track,
                       uint32_t value)
{
    repair->out.items[repair->out.count++] = (struct event){time, track, value, .kind = (uint8_t)kind};
}

void flat_interval(struct repair *repair, const struct event *event)
{
    struct stack *stack = &repair->stacks[event->track];
    if (UNLIKELY(!is_easy(repair, stack, event) || stack->due > event->time || event->flags ||
                 event->interval.endless)) {
        any_interval(repair, event);
        return;
    }
    put(repair, EVENT_LEAVE, stack->due, event->track, NONE);
    put(repair, EVENT_ENTER, event->time, event->track, event->value);
    stack->frames[1].value = event->value;
    stack->boundary = event->time;
    stack->due = event->time + event->interval.duration;
    stack->last = MAX(stack->last, stack->due);
}

void flat_switch(struct repair *repair, const struct event *event)
{
    struct stack *stack = &repair->stacks[event->track];
    bool ends = event->value == NONE;
    if (UNLIKELY(!is_easy(repair, stack, event) || stack->depth != ends || stack->held.count ||
                 event->flags || (ends && stack->frames[1].source != event->flat.source))) {
        any_switch(repair, event);
        return;
    }
    if (ends) {
        if (stack->unwritten)
            put(repair, EVENT_ENTER, stack->boundary, event->track, stack->frames[1].value);
        put(repair, EVENT_LEAVE, event->time, event->track, NONE);
    } else {
        stack->frames[1] = (struct frame){event->value, .source = event->flat.source & SOURCE_MASK};
    }
    stack->depth = stack->unwritten = !ends;
    stack->boundary = event->time;
    stack->due = ends ? INT64_MAX : event->time + 1;
}
