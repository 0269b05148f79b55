#include "common/select/select.h"

#include "common/model/stacks.h"

enum verdict {
    UNKNOWN,
    KEPT,
    DROPPED,
};

struct view {
    uint8_t verdict;
    uint32_t depth;      /* Of the open states that are not dropped. */
    uint32_t written;    /* How many open states, dropped or not, need no ENTER any more. */
    struct events early; /* The last sample of each counter up to the window's start. */
};

struct select {
    const struct defs *defs;
    const struct settings *settings;
    struct window window;
    struct events out;
    struct stacks stacks; /* The `link` of an ENTER there holds its verdict. */
    struct view *views;
    size_t view_capacity;
    uint8_t *values;
    size_t value_capacity;
    bool *types; /* Whether any value that was defined at the start is kept. */
    struct map early;
};

bool select_needed(const struct settings *s)
{
    return s->from.unit || s->to.unit || s->rebase || s->ranks.count || s->no_states || s->no_counters ||
           s->no_events || s->only_mpi || s->match.count || s->exclude.count || s->max_depth ||
           s->min_duration || s->filtered;
}

static bool any_matches(const struct patterns *patterns, const char *name)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!regexec(&patterns->items[i], name, 0, NULL, 0))
            return true;
    return false;
}

static bool is_interval(const struct select *select, uint32_t value)
{
    return type_at(select->defs, value_at(select->defs, value)->type)->intervals;
}

static bool keeps_value(struct select *select, uint32_t id)
{
    GROW_TO(select->values, select->value_capacity, id);
    if (UNLIKELY(select->values[id] == UNKNOWN)) {
        const struct settings *settings = select->settings;
        const struct value *value = value_at(select->defs, id);
        bool matches = !settings->match.count || any_matches(&settings->match, value->name);
        bool kept = !settings->no_states && !value->hidden && (!settings->only_mpi || value->mpi) &&
                    matches && !any_matches(&settings->exclude, value->name);
        select->values[id] = kept ? KEPT : DROPPED;
    }
    return select->values[id] == KEPT;
}

struct select *select_open(const struct defs *defs, const struct settings *settings, struct window window)
{
    struct select *select = mem_zeroed(1, sizeof *select);
    *select = (struct select){defs, settings, window, .types = mem_zeroed(defs->types.count, sizeof(bool))};
    for (uint32_t i = 0; i < defs->values.count; i++)
        if (!select->types[value_at(defs, i)->type])
            select->types[value_at(defs, i)->type] = keeps_value(select, i);
    return select;
}

static struct view *view_of(struct select *select, uint32_t track)
{
    GROW_TO(select->views, select->view_capacity, track);
    struct view *view = &select->views[track];
    if (UNLIKELY(view->verdict == UNKNOWN)) {
        uint32_t process = track_at(select->defs, track)->process;
        bool kept =
            process == NONE || settings_keep_rank(select->settings, process_at(select->defs, process)->rank);
        view->verdict = kept ? KEPT : DROPPED;
    }
    return view;
}

bool select_wants_track(struct select *select, uint32_t id)
{
    const struct track *track = track_at(select->defs, id);
    if (view_of(select, id)->verdict != KEPT)
        return false;
    if (track->kind == TRACK_SIDE)
        return select->types[track->type];
    return track_is_timeline(track) || (!select->settings->no_counters && !select->settings->ranks.count);
}

static struct event *keep(struct select *select, const struct event *event)
{
    struct event *kept = events_copy(&select->out, event);
    kept->time = window_clip(&select->window, event->time);
    return kept;
}

static bool before_end(const struct window *window, int64_t time)
{
    return time < window->to || (time == window->to && !window->before_to);
}

static bool inside(const struct window *window, int64_t time)
{
    return time >= window->from && before_end(window, time);
}

static void write_early(struct select *select, struct view *view)
{
    for (size_t i = 0; i < view->early.count; i++) {
        const struct event *sample = &view->early.items[i];
        map_take(&select->early, (struct key){sample->track, sample->id, 0});
        keep(select, sample);
    }
    view->early.count = 0;
}

/* An ENTER is put off until its state is known to be kept; those around it are then kept too. */
static void write_enters(struct select *select, struct view *view, const struct events *stack)
{
    for (; view->written < stack->count; view->written++)
        if (stack->items[view->written].link == KEPT)
            keep(select, &stack->items[view->written])->link = 0;
}

static bool decides_at_leave(const struct settings *settings)
{
    return settings->min_duration || settings->min_interval || settings->drop_last;
}

static void enter(struct select *select, struct view *view, const struct event *event)
{
    const struct settings *settings = select->settings;
    const struct window *window = &select->window;
    bool kept = keeps_value(select, event->id) &&
                (!settings->max_depth || view->depth < settings->max_depth) &&
                before_end(window, event->time) &&
                !(settings->drop_first && event->time < window->from && is_interval(select, event->id));
    stacks_push(&select->stacks, event)->link = kept ? KEPT : DROPPED;
    view->depth += kept;
    if (kept && !decides_at_leave(settings) && event->time >= window->from && event->time < window->to)
        write_enters(select, view, stacks_of(&select->stacks, event->track));
}

static bool survives(const struct select *select, const struct event *enter, int64_t end)
{
    const struct window *window = &select->window;
    const struct settings *settings = select->settings;
    if (end - enter->time < settings->min_duration)
        return false;
    if ((end - enter->time < settings->min_interval || (settings->drop_last && end > window->to)) &&
        is_interval(select, enter->id))
        return false;
    return enter->time == end ? inside(window, end) : end > window->from && enter->time < window->to;
}

static void leave(struct select *select, struct view *view, const struct event *event)
{
    struct events *stack = stacks_of(&select->stacks, event->track);
    const struct event *top = &stack->items[stack->count - 1];
    if (top->link == KEPT) {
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
        struct key key = {event->track, event->id, 0};
        struct map_slot *slot = map_slot(&select->early, key);
        if (slot->value == MAP_ABSENT) {
            map_fill(&select->early, slot, key, view->early.count);
            events_copy(&view->early, event);
        } else {
            view->early.items[slot->value] = *event;
        }
    } else if (before_end(&select->window, event->time)) {
        keep(select, event);
    }
}

static bool keeps_link(struct select *select, const struct event *link)
{
    return inside(&select->window, link_start(link)) && inside(&select->window, link_end(link)) &&
           (link->link != LINK_PTP || link->size >= select->settings->min_message) &&
           view_of(select, link->id)->verdict == KEPT;
}

static void take_one(struct select *select, struct view *view, const struct event *event)
{
    if (event->kind == EVENT_LINK) {
        if (keeps_link(select, event))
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
    else if (event->kind != EVENT_COUNTER && !select->settings->no_events &&
             inside(&select->window, event->time))
        keep(select, event);
}

const struct events *select_take(struct select *select, const struct events *batch)
{
    select->out.count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        struct view *view = view_of(select, batch->items[i].track);
        if (view->verdict == KEPT)
            take_one(select, view, &batch->items[i]);
    }
    return &select->out;
}

const struct events *select_finish(struct select *select, int64_t (*last)(void *user, uint32_t track),
                                   void *user)
{
    select->out.count = 0;
    for (uint32_t track = 0; track < select->view_capacity; track++)
        if (select->views[track].early.count && last(user, track) >= select->window.from)
            write_early(select, &select->views[track]);
    return &select->out;
}

void select_close(struct select *select)
{
    if (!select)
        return;
    for (size_t i = 0; i < select->view_capacity; i++)
        events_free(&select->views[i].early);
    stacks_free(&select->stacks);
    events_free(&select->out);
    map_free(&select->early);
    free(select->views);
    free(select->values);
    free(select->types);
    free(select);
}
