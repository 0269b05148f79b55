#include "common/select/select.h"

#include "common/model/open_states.h"
#include "common/select/containers.h"

enum verdict {
    UNKNOWN,
    KEPT,
    DROPPED,
};

/* What the selection knows of one track. */
struct track_choice {
    uint8_t verdict;
    bool all_written; /* Every open state is kept and written, and the next can be judged when it begins. */
    uint32_t depth;   /* How many of the open states are not left out. */
    uint32_t written; /* How many open states, left out or not, need no ENTER any more. */
    struct events early; /* The last sample of each counter up to the window's start. */
};

struct select {
    struct stage stage;
    const struct stage_context *context;
    const struct defs *defs;
    const struct settings *settings;
    struct time_window window;
    struct events out;
    struct open_states states; /* Those that are left out are marked. */
    struct track_choice *tracks;
    size_t track_capacity;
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

static struct track_choice *choice_of(struct select *select, uint32_t track)
{
    GROW_TO(select->tracks, select->track_capacity, track);
    struct track_choice *choice = &select->tracks[track];
    if (UNLIKELY(choice->verdict == UNKNOWN)) {
        uint32_t process = track_at(select->defs, track)->process;
        bool kept =
            process == NONE || settings_keep_rank(select->settings, process_at(select->defs, process)->rank);
        kept = kept && (!select->containers || container_choice_keeps(select->containers, track));
        choice->verdict = kept ? KEPT : DROPPED;
    }
    return choice;
}

bool select_keeps_track(struct stage *stage, uint32_t id)
{
    return choice_of((struct select *)stage, id)->verdict == KEPT;
}

bool select_wants_track(struct stage *stage, uint32_t id)
{
    struct select *select = (struct select *)stage;
    const struct track *track = track_at(select->defs, id);
    if (!select_keeps_track(stage, id))
        return false;
    if (track->kind == TRACK_SIDE)
        return select->types[track->type];
    return track_is_timeline(track) || track_node(select->defs, track) != NONE ||
           (!select->settings->no_counters && !select->settings->ranks.count);
}

static struct event *keep(struct select *select, const struct event *event)
{
    struct event *kept = events_copy(&select->out, event);
    kept->time = window_clip(&select->window, event->time);
    return kept;
}

static void write_early(struct select *select, struct track_choice *choice)
{
    for (size_t i = 0; i < choice->early.count; i++) {
        const struct event *sample = &choice->early.items[i];
        map_take(&select->early, (struct key){sample->track, sample->sample.type, 0});
        struct event *kept = keep(select, sample);
        kept->sample.age = kept->time - (sample->time - select->window.rebase);
    }
    choice->early.count = 0;
}

/* An ENTER is put off until its state is known to be kept; those around it are then kept too. */
static void write_enters(struct select *select, struct track_choice *choice, const struct state_stack *stack)
{
    for (; choice->written < stack->depth; choice->written++) {
        const struct open_state *state = &stack->items[choice->written];
        if (state->marked)
            continue;
        struct event *kept = keep(select, &state->enter);
        if (state->enter.time < select->window.from) {
            kept->flags |= FLAG_CLIPPED;
            kept->state.clipped = select->window.from - state->enter.time;
        }
        select->kept_a_state = true;
    }
}

/* Whether the state is kept, as far as its depth and its end allow. */
static bool may_keep(struct select *select, const struct event *enter)
{
    return keeps_value(select, enter->value) && !(enter->flags & FLAG_HIDDEN) &&
           window_not_past(&select->window, enter->time) &&
           !(enter->flags & FLAG_UNCUT_START && enter->time < select->window.from);
}

static void enter(struct select *select, struct track_choice *choice, const struct event *event)
{
    const struct settings *settings = select->settings;
    const struct time_window *window = &select->window;
    bool kept = may_keep(select, event) && (!settings->max_depth || choice->depth < settings->max_depth);
    open_states_enter(&select->states, event)->marked = !kept;
    choice->depth += kept;
    bool end_decides = settings->min_duration || event->flags & FLAG_UNCUT_END;
    if (kept && !end_decides && event->time >= window->from && event->time < window->to)
        write_enters(select, choice, open_states_of(&select->states, event->track));
}

static bool survives(const struct select *select, const struct event *enter, int64_t end)
{
    const struct time_window *window = &select->window;
    if (end - enter->time < select->settings->min_duration ||
        (enter->flags & FLAG_UNCUT_END && end > window->to))
        return false;
    return enter->time == end ? window_has(window, end) : end > window->from && enter->time < window->to;
}

bool select_keeps_state(struct stage *stage, const struct event *enter, int64_t end, size_t depth)
{
    struct select *select = (struct select *)stage;
    unsigned max_depth = select->settings->max_depth;
    return select_keeps_track(stage, enter->track) && may_keep(select, enter) &&
           (!max_depth || depth < max_depth) && survives(select, enter, end);
}

static void leave(struct select *select, struct track_choice *choice, const struct event *event)
{
    struct state_stack *stack = open_states_of(&select->states, event->track);
    const struct open_state *top = state_stack_top(stack);
    if (!top->marked) {
        choice->depth--;
        if (choice->written < stack->depth && survives(select, &top->enter, event->time))
            write_enters(select, choice, stack);
        if (choice->written == stack->depth)
            keep(select, event);
    }
    open_states_leave(&select->states, event);
    choice->written = MIN(choice->written, (uint32_t)stack->depth);
}

static void counter(struct select *select, struct track_choice *choice, const struct event *event)
{
    if (event->time <= select->window.from) {
        struct key key = {event->track, event->sample.type, 0};
        struct map_slot *slot = map_slot(&select->early, key);
        if (slot->value == MAP_ABSENT) {
            map_fill(&select->early, slot, key, choice->early.count);
            events_copy(&choice->early, event);
        } else {
            choice->early.items[slot->value] = *event;
        }
    } else if (window_not_past(&select->window, event->time)) {
        keep(select, event);
    }
}

static inline bool keeps_link(struct select *select, const struct event *link)
{
    return window_has(&select->window, link_start(link)) && window_has(&select->window, link_end(link)) &&
           !(link->flags & FLAG_HIDDEN) && !select->settings->no_links &&
           choice_of(select, link->link.to)->verdict == KEPT;
}

static void take_one(struct select *select, struct track_choice *choice, const struct event *event)
{
    if (UNLIKELY(event->kind == EVENT_ENVELOPE)) {
        if (keeps_link(select, event - 1))
            keep(select, event);
        return;
    }
    if (event->kind == EVENT_LINK || event->kind == EVENT_COLLECTIVE) {
        if (event->kind == EVENT_LINK ? keeps_link(select, event) : window_has(&select->window, event->time))
            keep(select, event);
        return;
    }
    if (UNLIKELY(choice->early.count) && event->time > select->window.from)
        write_early(select, choice);
    if (event->kind == EVENT_ENTER)
        enter(select, choice, event);
    else if (event->kind == EVENT_LEAVE)
        leave(select, choice, event);
    else if (event->kind == EVENT_COUNTER && !select->settings->no_counters)
        counter(select, choice, event);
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
    const size_t known_tracks = MIN(select->track_capacity, select->states.capacity);
    for (; event < end && event->track < known_tracks; event++) {
        struct track_choice *choice = &select->tracks[event->track];
        struct state_stack *stack = &select->states.tracks[event->track];
        if (UNLIKELY(!choice->all_written || event->time <= from || event->time >= to))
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
        state_stack_follow(stack, event);
        choice->written = choice->depth = (uint32_t)stack->depth;
        select->kept_a_state = true;
    }
    return event;
}

static void take_any_event(struct select *select, const struct event *event)
{
    const struct settings *settings = select->settings;
    if (choice_of(select, event->track)->verdict != KEPT)
        return;
    take_one(select, &select->tracks[event->track], event);
    struct track_choice *choice = &select->tracks[event->track]; /* A link's other end may have moved them. */
    size_t open = open_states_of(&select->states, event->track)->depth;
    choice->all_written = !settings->max_depth && !settings->min_duration && !choice->early.count &&
                          choice->written == open && choice->depth == open;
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
        take_any_event(select, event);
    }
    stage_hand_on(stage, &select->out);
}

/* Hands on the counters that enter a window in which their track has no event. */
static void select_finish(struct stage *stage)
{
    struct select *select = (struct select *)stage;
    for (uint32_t track = 0; track < select->track_capacity; track++)
        if (select->tracks[track].early.count &&
            stage_track_end(select->context, track) >= select->window.from)
            write_early(select, &select->tracks[track]);
    stage_hand_on(stage, &select->out);
}

bool select_kept_a_state(const struct stage *stage)
{
    return ((const struct select *)stage)->kept_a_state;
}

static void select_close(struct stage *stage)
{
    struct select *select = (struct select *)stage;
    for (size_t i = 0; i < select->track_capacity; i++)
        events_free(&select->tracks[i].early);
    open_states_free(&select->states);
    events_free(&select->out);
    map_free(&select->early);
    plain_names_free(&select->plain);
    container_choice_close(select->containers);
    free(select->tracks);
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
