#include "common/analyse/threads.h"

struct track_state {
    bool known;
    enum layer layer; /* Or LAYERS. */
    struct thread *thread;
    uint32_t *open;
    size_t depth, capacity;
    size_t call_depth; /* That of the open call, from 1; or 0. */
};

struct value_facts {
    bool known, useful;
    struct traits traits;
};

static inline const struct value_facts *facts_of(struct threads *threads, uint32_t id)
{
    GROW_TO(threads->values, threads->value_capacity, id);
    if (UNLIKELY(!threads->values[id].known)) {
        const struct value *value = value_at(threads->defs, id);
        threads->values[id] = (struct value_facts){true, value->meaning.role == ROLE_WORK, traits_of(value)};
    }
    return &threads->values[id];
}

static struct thread *add_thread(struct threads *threads, uint32_t timeline)
{
    struct thread *thread = mem_zeroed(1, sizeof *thread);
    thread->timeline = timeline;
    thread->process = track_at(threads->defs, timeline)->process;
    thread->call_track = thread->rank = NONE;
    thread->settled_until = INT64_MIN;
    thread->walked_to = INT64_MAX;
    GROW_TO(threads->items, threads->capacity, threads->count);
    return threads->items[threads->count++] = thread;
}

static void claim_layer(struct track_state *state, enum layer layer)
{
    if (state->thread->layers[layer].claimed)
        return;
    state->thread->layers[layer].claimed = true;
    state->layer = layer;
}

/* A timeline's id is below those of its sides, so finding it moves no track. */
static NEVER_INLINE void add_track(struct threads *threads, uint32_t id)
{
    const struct track *track = track_at(threads->defs, id);
    struct track_state *state = &threads->tracks[id];
    *state = (struct track_state){.known = true, .layer = LAYERS};
    if (track->kind == TRACK_SIDE)
        state->thread = threads_find(threads, track->owner);
    else if (track->kind == TRACK_THREAD && track->process != NONE)
        state->thread = add_thread(threads, id);
    if (!state->thread)
        return;
    enum type_role role = type_at(threads->defs, track->type)->role;
    if (role == TYPE_IS_ACTIVITY)
        claim_layer(state, LAYER_ACTIVITY);
    else if (role == TYPE_IS_FUNCTIONS || track->kind == TRACK_THREAD)
        claim_layer(state, LAYER_FUNCTIONS);
}

static inline struct track_state *state_of(struct threads *threads, uint32_t track)
{
    GROW_TO(threads->tracks, threads->track_capacity, track);
    if (UNLIKELY(!threads->tracks[track].known))
        add_track(threads, track);
    return &threads->tracks[track];
}

struct thread *threads_find(struct threads *threads, uint32_t track)
{
    return state_of(threads, track)->thread;
}

/* Each of three steps needs what the one before has fetched, so they look ever less far ahead. */
void threads_prefetch(const struct threads *threads, const struct event *event, const struct event *end)
{
    const size_t line = 64, far = 12, middle = 8, near = 4;
    if ((size_t)(end - event) <= far ||
        MAX(event[far].track, MAX(event[middle].track, event[near].track)) >= threads->track_capacity)
        return;
    __builtin_prefetch(&threads->tracks[event[far].track]);
    const struct track_state *state = &threads->tracks[event[middle].track];
    for (size_t at = 0;
         state->thread && event[middle].kind != EVENT_COUNTER && at <= offsetof(struct thread, notes);
         at += line)
        __builtin_prefetch((const char *)state->thread + at);
    __builtin_prefetch(state->open);
    state = &threads->tracks[event[near].track];
    const struct thread *thread = event[near].kind != EVENT_COUNTER ? state->thread : NULL;
    if (thread && state->layer < LAYERS)
        journal_prefetch(&thread->layers[state->layer].changes);
    if (thread && thread->queued.end)
        __builtin_prefetch(&thread->queued.items[thread->queued.end - 1]);
    if (thread)
        __builtin_prefetch(thread->unplaced);
}

static inline uint32_t innermost(const struct track_state *state)
{
    return state->depth ? state->open[state->depth - 1] : NONE;
}

/* Comes after the stack has changed. `before` was its innermost state. */
static inline void log_change(struct threads *threads, struct track_state *state, int64_t time,
                              uint32_t before)
{
    if (state->layer == LAYERS)
        return;
    struct layer_log *log = &state->thread->layers[state->layer];
    if (UNLIKELY(!log->changes.block))
        log->first = time;
    if (state->layer == LAYER_ACTIVITY && before != NONE && threads->values[before].useful)
        state->thread->useful +=
            window_clip(&threads->window, time) - window_clip(&threads->window, log->last);
    log->last = time;
    struct change *change = journal_add(threads->file, &log->changes, sizeof *change);
    *change = (struct change){time, innermost(state)};
}

static void begin_call(struct threads *threads, struct track_state *state, const struct event *event,
                       struct traits traits, uint32_t caller)
{
    struct thread *thread = state->thread;
    if (UNLIKELY(thread->call_track == NONE)) {
        thread->call_track = event->track;
        if (state->layer == LAYERS)
            claim_layer(state, LAYER_CALLS);
    }
    if (thread->call_track != event->track)
        return;
    state->call_depth = state->depth;
    thread->in_call = true;
    thread->call = (struct call){.enter = event->time,
                                 .work_before = window_clip(&threads->window, event->time) - thread->in_calls,
                                 .thread = thread,
                                 .value = event->value,
                                 .caller = caller,
                                 .traits = traits};
}

void threads_enter(struct threads *threads, const struct event *event)
{
    struct track_state *state = state_of(threads, event->track);
    if (!state->thread) {
        threads->rankless_calls |= value_is_mpi_call(value_at(threads->defs, event->value));
        return;
    }
    uint32_t before = innermost(state);
    GROW_TO(state->open, state->capacity, state->depth);
    state->open[state->depth++] = event->value;
    if (state->call_depth)
        return;
    struct traits traits = facts_of(threads, event->value)->traits;
    if (traits.flags & IS_MPI)
        begin_call(threads, state, event, traits, before);
    log_change(threads, state, event->time, before);
}

static void end_call(struct threads *threads, struct thread *thread, int64_t time)
{
    struct call *call = &thread->call;
    call->leave = time;
    if (thread->notes.has_caller && thread->notes.caller_time >= call->enter)
        call->caller = thread->notes.caller;
    thread->in_call = thread->notes.has_caller = false;
    thread->in_calls += window_clip(&threads->window, time) - window_clip(&threads->window, call->enter);
    thread->call_count++;
}

struct thread *threads_leave(struct threads *threads, const struct event *event)
{
    struct track_state *state = &threads->tracks[event->track];
    if (!state->thread)
        return NULL;
    uint32_t before = state->open[--state->depth];
    if (state->call_depth && state->depth >= state->call_depth)
        return NULL;
    log_change(threads, state, event->time, before);
    if (!state->call_depth)
        return NULL;
    state->call_depth = 0;
    end_call(threads, state->thread, event->time);
    return state->thread;
}

void threads_note(struct threads *threads, const struct event *event)
{
    struct thread *thread = threads_find(threads, event->track);
    if (!thread)
        return;
    struct call_notes *notes = &thread->notes;
    if (event->kind == EVENT_COLLECTIVE_BEGIN && !(event->flags & FLAG_REQUEST)) {
        notes->has_begin = true;
        notes->begin = event->time;
    } else if (event->kind == EVENT_COLLECTIVE && !event->collective.nonblocking) {
        notes->has_collective = true;
        notes->collective = *event;
    } else if (event->kind == EVENT_INSTANT && event->value != NONE &&
               type_at(threads->defs, event->sample.type)->role == TYPE_IS_CALLER) {
        notes->has_caller = true;
        notes->caller = event->value;
        notes->caller_time = event->time;
    }
}

void threads_free(struct threads *threads)
{
    for (size_t i = 0; i < threads->count; i++) {
        struct thread *thread = threads->items[i];
        for (size_t layer = 0; layer < LAYERS; layer++)
            journal_free(&thread->layers[layer].changes);
        journal_free(&thread->waits);
        journal_free(&thread->starts);
        journal_free(&thread->path);
        free(thread->queued.items);
        free(thread->unplaced);
        free(thread);
    }
    for (size_t i = 0; i < threads->track_capacity; i++)
        free(threads->tracks[i].open);
    free(threads->items);
    free(threads->tracks);
    free(threads->values);
}
