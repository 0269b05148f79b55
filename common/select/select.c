#include "common/select/select.h"

#include "common/model/stacks.h"
#include "common/select/containers.h"

enum verdict {
    UNKNOWN,
    KEPT,
    DROPPED,
};

struct view {
    uint8_t verdict;
    bool plain;          /* All that is open is written, and what comes next can be judged at once. */
    uint32_t depth;      /* Of the open states that are not dropped. */
    uint32_t written;    /* How many open states, dropped or not, need no ENTER any more. */
    struct events early; /* The last sample of each counter up to the window's start. */
};

struct select {
    struct stage stage;
    const struct stage_context *context;
    const struct defs *defs;
    const struct settings *settings;
    struct time_window window;
    struct events out;
    struct stacks stacks; /* An ENTER there that is left out has FLAG_HIDDEN. */
    struct view *views;
    size_t view_capacity;
    uint8_t *values;
    size_t value_capacity;
    bool *types; /* Whether any value that was defined at the start is kept. */
    struct map early;
    struct plain_names plain;
    struct container_choice *containers; /* Or NULL. */
    bool kept_a_state;
};

static bool any_matches(struct select *select, const struct patterns *patterns, uint32_t value)
{
    return patterns->count && patterns_match(patterns, value_at(select->defs, value)->name,
                                             plain_value_name(&select->plain, value));
}

static bool keeps_value(struct select *select, uint32_t id)
{
    GROW_TO(select->values, select->value_capacity, id);
    if (UNLIKELY(select->values[id] == UNKNOWN)) {
        const struct settings *settings = select->settings;
        const struct value *value = value_at(select->defs, id);
        bool matches = !settings->match.count || any_matches(select, &settings->match, id);
        bool kept = !settings->no_states && !value->hidden &&
                    (!settings->only_mpi || value_is_mpi_call(value)) && matches &&
                    !any_matches(select, &settings->exclude, id);
        select->values[id] = kept ? KEPT : DROPPED;
    }
    return select->values[id] == KEPT;
}

static struct view *view_of(struct select *select, uint32_t track)
{
    GROW_TO(select->views, select->view_capacity, track);
    struct view *view = &select->views[track];
    if (UNLIKELY(view->verdict == UNKNOWN)) {
        uint32_t process = track_at(select->defs, track)->process;
        bool kept =
            process == NONE || settings_keep_rank(select->settings, process_at(select->defs, process)->rank);
        kept = kept && (!select->containers || container_choice_keeps(select->containers, track));
        view->verdict = kept ? KEPT : DROPPED;
    }
    return view;
}

bool select_keeps_track(struct stage *stage, uint32_t id)
{
    return view_of((struct select *)stage, id)->verdict == KEPT;
}

bool select_wants_track(struct stage *stage, uint32_t id)
{
    struct select *select = (struct select *)stage;
    const struct track *track = track_at(select->defs, id);
    if (!select_keeps_track(stage, id))
        return false;
    if (track->kind == TRACK_SIDE)
        return select->types[track->type];
    return track_is_timeline(track) || select->defs->own_tree ||
           (!select->settings->no_counters && !select->settings->ranks.count);
}

static struct event *keep(struct select *select, const struct event *event)
{
    struct event *kept = events_copy(&select->out, event);
    kept->time = window_clip(&select->window, event->time);
    return kept;
}

static void write_early(struct select *select, struct view *view)
{
    for (size_t i = 0; i < view->early.count; i++) {
        const struct event *sample = &view->early.items[i];
        map_take(&select->early, (struct key){sample->track, sample->sample.type, 0});
        keep(select, sample);
    }
    view->early.count = 0;
}

/* An ENTER is put off until its state is known to be kept; those around it are then kept too. */
static void write_enters(struct select *select, struct view *view, const struct events *stack)
{
    for (; view->written < stack->count; view->written++) {
        if (!(stack->items[view->written].flags & FLAG_HIDDEN)) {
            keep(select, &stack->items[view->written]);
            select->kept_a_state = true;
        }
    }
}

static void enter(struct select *select, struct view *view, const struct event *event)
{
    const struct settings *settings = select->settings;
    const struct time_window *window = &select->window;
    bool kept = keeps_value(select, event->value) && !(event->flags & FLAG_HIDDEN) &&
                (!settings->max_depth || view->depth < settings->max_depth) &&
                window_not_past(window, event->time) &&
                !(event->flags & FLAG_UNCUT_START && event->time < window->from);
    stacks_push(&select->stacks, event)->flags |= kept ? 0 : FLAG_HIDDEN;
    view->depth += kept;
    bool end_decides = settings->min_duration || event->flags & FLAG_UNCUT_END;
    if (kept && !end_decides && event->time >= window->from && event->time < window->to)
        write_enters(select, view, stacks_of(&select->stacks, event->track));
}

static bool survives(const struct select *select, const struct event *enter, int64_t end)
{
    const struct time_window *window = &select->window;
    if (end - enter->time < select->settings->min_duration ||
        (enter->flags & FLAG_UNCUT_END && end > window->to))
        return false;
    return enter->time == end ? window_has(window, end) : end > window->from && enter->time < window->to;
}

static void leave(struct select *select, struct view *view, const struct event *event)
{
    struct events *stack = stacks_of(&select->stacks, event->track);
    const struct event *top = &stack->items[stack->count - 1];
    if (!(top->flags & FLAG_HIDDEN)) {
        view->depth--;
        if (view->written < stack->count && survives(select, top, event->time))
            write_enters(select, view, stack);
        if (view->written == stack->count)
            keep(select, event);
    }
    stack->count--;
    view->written = MIN(view->written, (uint32_t)stack->count);
}

static void counter(struct select *select, struct view *view, const struct event *event)
{
    if (event->time <= select->window.from) {
        struct key key = {event->track, event->sample.type, 0};
        struct map_slot *slot = map_slot(&select->early, key);
        if (slot->value == MAP_ABSENT) {
            map_fill(&select->early, slot, key, view->early.count);
            events_copy(&view->early, event);
        } else {
            view->early.items[slot->value] = *event;
        }
    } else if (window_not_past(&select->window, event->time)) {
        keep(select, event);
    }
}

static inline bool keeps_link(struct select *select, const struct event *link)
{
    return window_has(&select->window, link_start(link)) && window_has(&select->window, link_end(link)) &&
           !(link->flags & FLAG_HIDDEN) && !select->settings->no_links &&
           view_of(select, link->link.to)->verdict == KEPT;
}

static void take_one(struct select *select, struct view *view, const struct event *event)
{
    if (event->kind == EVENT_LINK || event->kind == EVENT_COLLECTIVE) {
        if (event->kind == EVENT_LINK ? keeps_link(select, event) : window_has(&select->window, event->time))
            keep(select, event);
        return;
    }
    if (UNLIKELY(view->early.count) && event->time > select->window.from)
        write_early(select, view);
    if (event->kind == EVENT_ENTER)
        enter(select, view, event);
    else if (event->kind == EVENT_LEAVE)
        leave(select, view, event);
    else if (event->kind == EVENT_COUNTER && !select->settings->no_counters)
        counter(select, view, event);
    else if (event->kind == EVENT_INSTANT && !select->settings->no_events &&
             window_has(&select->window, event->time))
        keep(select, event);
}

/*
 * Follows events for as long as they are plainly kept: they lie inside the window, on a track where all that
 * is open was written. There is one path for ENTERs and LEAVEs, since which comes next cannot be predicted.
 */
static const struct event *follow_kept_events(struct select *select, const struct event *event,
                                              const struct event *end)
{
    const int64_t from = select->window.from, to = select->window.to;
    const size_t tracks = MIN(select->view_capacity, select->stacks.capacity);
    for (; event < end && event->track < tracks; event++) {
        struct view *view = &select->views[event->track];
        struct events *stack = &select->stacks.tracks[event->track];
        if (UNLIKELY(!view->plain || event->time <= from || event->time >= to))
            break;
        if (event->kind > EVENT_LEAVE) {
            if (event->kind == EVENT_LINK ? keeps_link(select, event)
                                          : event->kind == EVENT_COUNTER && !select->settings->no_counters)
                continue;
            break;
        }
        uint32_t leaves = event->kind == EVENT_LEAVE, value = event->value & (leaves - 1);
        if (UNLIKELY(event->flags & (FLAG_HIDDEN | FLAG_UNCUT_END) || value >= select->value_capacity ||
                     !(leaves | (select->values[value] == KEPT))))
            break;
        stack_follow(stack, event);
        view->written = view->depth = (uint32_t)stack->count;
        select->kept_a_state = true;
    }
    return event;
}

static void take_with_care(struct select *select, const struct event *event)
{
    const struct settings *settings = select->settings;
    if (view_of(select, event->track)->verdict != KEPT)
        return;
    take_one(select, &select->views[event->track], event);
    struct view *view = &select->views[event->track]; /* A link's other end may have moved them. */
    size_t open = stacks_of(&select->stacks, event->track)->count;
    view->plain = !settings->max_depth && !settings->min_duration && !view->early.count &&
                  view->written == open && view->depth == open;
}

static void select_take(struct stage *stage, struct events *batch)
{
    struct select *select = (struct select *)stage;
    for (const struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        const struct event *stop = follow_kept_events(select, event, end);
        if (event == batch->items && stop == end && !select->window.rebase) {
            stage_hand_on(stage, batch);
            return;
        }
        while (event < stop)
            events_copy(&select->out, event++)->time -= select->window.rebase;
        if (event == end)
            break;
        take_with_care(select, event);
    }
    stage_hand_on(stage, &select->out);
}

/* Hands on the counters that enter a window in which their track has no event. */
static void select_finish(struct stage *stage)
{
    struct select *select = (struct select *)stage;
    for (uint32_t track = 0; track < select->view_capacity; track++)
        if (select->views[track].early.count &&
            stage_track_end(select->context, track) >= select->window.from)
            write_early(select, &select->views[track]);
    stage_hand_on(stage, &select->out);
}

bool select_kept_a_state(const struct stage *stage)
{
    return ((const struct select *)stage)->kept_a_state;
}

static void select_close(struct stage *stage)
{
    struct select *select = (struct select *)stage;
    for (size_t i = 0; i < select->view_capacity; i++)
        events_free(&select->views[i].early);
    stacks_free(&select->stacks);
    events_free(&select->out);
    map_free(&select->early);
    plain_names_free(&select->plain);
    container_choice_close(select->containers);
    free(select->views);
    free(select->values);
    free(select->types);
    free(select);
}

struct stage *select_open(struct stage_context *context, struct time_window window,
                          const struct hostfile *hostfile)
{
    const struct defs *defs = context->defs;
    struct select *select = mem_zeroed(1, sizeof *select);
    *select = (struct select){{.take = select_take, .finish = select_finish, .close = select_close},
                              context,
                              defs,
                              context->settings,
                              window,
                              .types = mem_zeroed(defs->types.count, sizeof(bool)),
                              .plain.defs = defs,
                              .containers = container_choice_open(defs, context->settings, hostfile)};
    for (uint32_t i = 0; i < defs->values.count; i++)
        if (!select->types[value_at(defs, i)->type])
            select->types[value_at(defs, i)->type] = keeps_value(select, i);
    return &select->stage;
}
