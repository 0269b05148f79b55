#include "common/analyse/threads.h"

#include "common/base/prefetch.h"
#include "common/model/site.h"
enum {
    /* A polling loop may pause for this many nanoseconds and this many times the length of a call. */
    POLLING_PAUSE = 2000,
    POLLING_PAUSE_IN_CALLS = 10,
    MANY_LONG_PAUSES = 8,
    LONGEST_ROW_OF_PROBES = 1 << 14,
};

struct track_use {
    bool known;
    enum layer layer; /* LAYERS if it is no part of a history. */
    struct thread *thread;
};

/* A copy of what the definition says, which is quicker to reach. */
struct value_use {
    bool known, is_call, is_tracer, useful, is_kernel, is_shell;
    struct mpi_call mpi;
    uint32_t call_index; /* Its place in `call_values`. */
};

static NEVER_INLINE void meet_value(struct threads *threads, uint32_t id)
{
    const struct value *value = value_at(threads->defs, id);
    struct value_use *use = &threads->values[id];
    bool kernel = value->meaning.construct == CONSTRUCT_COMMUNICATION_KERNEL;
    *use = (struct value_use){true,
                              kernel || value_is_mpi_call(value),
                              value->meaning.role == ROLE_TRACER,
                              value->meaning.role == ROLE_WORK,
                              kernel,
                              value->meaning.construct == CONSTRUCT_SHELL,
                              .mpi = value->call};
    if (kernel)
        use->mpi = (struct mpi_call){CALL_COLLECTIVE, OPERATION_ALLREDUCE, false};
    if (!use->is_call)
        return;
    use->call_index = (uint32_t)threads->call_value_count++;
    GROW_TO(threads->call_values, threads->call_value_capacity, use->call_index);
    threads->call_values[use->call_index] = id;
}

static inline const struct value_use *use_of_value(struct threads *threads, uint32_t id)
{
    GROW_TO(threads->values, threads->value_capacity, id);
    if (UNLIKELY(!threads->values[id].known))
        meet_value(threads, id);
    return &threads->values[id];
}

static struct thread *add_thread(struct threads *threads, uint32_t timeline, bool on_gpu)
{
    const struct track *track = track_at(threads->defs, timeline);
    struct thread *thread = mem_resize(NULL, 1, sizeof *thread);
    *thread = (struct thread){.index = (uint32_t)threads->count,
                              .timeline = timeline,
                              .process = track->process,
                              .call_track = NONE,
                              .on_gpu = on_gpu,
                              .standing.number = track->number,
                              .settled_until = INT64_MIN,
                              .waited_until = INT64_MIN,
                              .history.file = threads->file,
                              .caller.time = INT64_MIN,
                              .rank = NONE};
    GROW_TO(threads->items, threads->capacity, threads->count);
    return threads->items[threads->count++] = thread;
}

/* The first track that fits a layer gets it. */
static void offer_layer(struct track_use *use, enum layer layer)
{
    if (use->layer != LAYERS || use->thread->layers_taken & 1 << layer)
        return;
    use->thread->layers_taken |= (uint8_t)(1 << layer);
    use->layer = layer;
}

/* A timeline's id is below those of its sides, so finding it moves no track. The side of a GPU stream holds
 * kernels that overlap the stream's own, so it counts as one more stream. */
static NEVER_INLINE void meet_track(struct threads *threads, uint32_t id)
{
    const struct track *track = track_at(threads->defs, id);
    struct track_use *use = &threads->tracks[id];
    *use = (struct track_use){.known = true, .layer = LAYERS};
    if (track->process == NONE || (track->kind != TRACK_SIDE && !track_is_timeline(track)))
        return;
    bool on_gpu = track_is_on_gpu(track_at(threads->defs, track->owner));
    bool beside = track->kind == TRACK_SIDE && !on_gpu;
    use->thread = beside ? threads_find(threads, track->owner) : add_thread(threads, id, on_gpu);
    enum type_role role = type_at(threads->defs, track->type)->role;
    if (use->thread && (role == TYPE_IS_ACTIVITY || role == TYPE_IS_FUNCTIONS || !beside))
        offer_layer(use, role == TYPE_IS_ACTIVITY ? LAYER_ACTIVITY : LAYER_FUNCTIONS);
}

static inline struct track_use *use_of_track(struct threads *threads, uint32_t track)
{
    GROW_TO(threads->tracks, threads->track_capacity, track);
    if (UNLIKELY(!threads->tracks[track].known))
        meet_track(threads, track);
    return &threads->tracks[track];
}

struct thread *threads_find(struct threads *threads, uint32_t track)
{
    return use_of_track(threads, track)->thread;
}

/* Each of three steps needs what the one before has fetched, so they look ever less far ahead. */
void threads_prefetch(const struct threads *threads, const struct event *event, const struct event *end)
{
    const size_t line = 64, far = 12, middle = 8, near = 4;
    size_t known = MIN(threads->track_capacity, threads->states.capacity);
    if ((size_t)(end - event) <= far ||
        MAX(event[far].track, MAX(event[middle].track, event[near].track)) >= known)
        return;
    prefetch(&threads->tracks[event[far].track]);
    prefetch(&threads->states.tracks[event[far].track]);
    const struct thread *thread = threads->tracks[event[middle].track].thread;
    if (thread && event[middle].kind != EVENT_COUNTER) {
        for (size_t at = 0; at < offsetof(struct thread, history) + sizeof thread->history; at += line)
            prefetch((const char *)thread + at);
        const struct state_stack *stack = &threads->states.tracks[event[middle].track];
        prefetch(state_stack_top(stack));
    }
    const struct track_use *use = &threads->tracks[event[near].track];
    if (use->layer < LAYERS && use->thread && event[near].kind != EVENT_COUNTER) {
        journal_prefetch(&use->thread->history.layers[use->layer].changes);
        prefetch(use->thread->open ? use->thread->open : use->thread->last);
    }
}

/* `before` is the state that was innermost until now. */
static inline void log_change(struct threads *threads, const struct track_use *use, uint32_t before,
                              struct state_change change)
{
    if (use->layer == LAYERS)
        return;
    struct thread *thread = use->thread;
    if (use->layer == LAYER_ACTIVITY && before != NONE && threads->values[before].useful)
        thread->useful +=
            window_overlap(&threads->window, thread->history.layers[use->layer].last, change.time);
    history_add(&thread->history, use->layer, change);
}

static struct call *begin_call(struct threads *threads, struct thread *thread, const struct event *event,
                               uint32_t caller)
{
    struct call *call = thread->open = recycler_take(&threads->calls, sizeof *call);
    *call = (struct call){.enter = event->time,
                          .leave = INT64_MAX,
                          .since = event->time,
                          .slowly_since = event->time,
                          .ideal_enter = window_clip(&threads->window, event->time) - thread->in_calls,
                          .thread = thread,
                          .place = {event->value, site_of_call_in(threads->defs, event, caller), caller},
                          .references = 1,
                          .mpi = threads->values[event->value].mpi,
                          .is_kernel = threads->values[event->value].is_kernel};
    if (UNLIKELY(thread->probes.end) && call_is(call, 1 << CALL_RECEIVE | 1 << CALL_START_RECEIVE)) {
        call->probe = thread->probes.items[thread->probes.first].call;
        call_queue_remove_first(&thread->probes);
    }
    return call;
}

struct call *threads_enter(struct threads *threads, const struct event *event)
{
    struct track_use *use = use_of_track(threads, event->track);
    struct thread *thread = use->thread;
    if (!thread) {
        threads->rankless_calls |= value_is_mpi_call(value_at(threads->defs, event->value));
        return NULL;
    }
    uint32_t before = state_stack_value(open_states_of(&threads->states, event->track));
    struct open_state *state = open_states_enter(&threads->states, event);
    const struct value_use *value = use_of_value(threads, event->value);
    if (thread->open && thread->call_track == event->track)
        return NULL;
    if (UNLIKELY(value->is_call && thread->call_track == NONE)) {
        thread->call_track = event->track;
        offer_layer(use, LAYER_CALLS);
    }
    thread->shows_work |= value->useful && !value->is_shell;
    if (UNLIKELY(value->is_tracer))
        offer_layer(use, LAYER_TRACER);
    log_change(threads, use, before, (struct state_change){event->time, event->value});
    state->marked = value->is_call && thread->call_track == event->track;
    if (state->marked)
        return begin_call(threads, thread, event, before);
    thread->may_be_polling &= use->layer != LAYER_FUNCTIONS;
    return NULL;
}

/*
 * A poll that finds nothing and the next are one loop, unless the program may have computed in between. A
 * long pause is put down to the operating system if the loop has already spent as long in its calls.
 */
static void follow_polling(struct thread *thread, struct call *call)
{
    struct call *last = thread->last;
    bool follows = thread->may_be_polling && last && call_is(last, POLLS) && last->state == CALL_HAS_ENDED;
    if (follows && call->enter - last->leave >
                       POLLING_PAUSE + POLLING_PAUSE_IN_CALLS * (__int128_t)(last->leave - last->enter))
        thread->polling_time -= call->enter - last->leave;
    if (follows && thread->polling_time >= 0) {
        call->since = last->since;
        call->unexplained += last->unexplained;
        last->unexplained = 0;
    } else {
        thread->polling_time = 0;
        thread->long_pauses = follows ? thread->long_pauses + 1 : 0;
        thread->first_poll = follows ? thread->first_poll : call->enter;
    }
    call->slowly_since = thread->long_pauses >= MANY_LONG_PAUSES ? thread->first_poll : call->since;
    thread->polling_time += call->leave - call->enter;
}

static void forget_probes(struct threads *threads, struct call_queue *probes)
{
    for (; probes->end; call_queue_remove_first(probes))
        threads_release_call(threads, probes->items[probes->first].call);
}

/* The receives after a row of probes take them in turn. A probe that does not block has found nothing if
 * another follows it. */
static void follow_probes(struct threads *threads, struct thread *thread, struct call *call)
{
    struct call_queue *probes = &thread->probes;
    if (probes->end && probes->items[probes->end - 1].call != thread->last)
        forget_probes(threads, probes);
    if (probes->end && thread->last->mpi.kind == CALL_TEST_PROBE)
        threads_release_call(threads, probes->items[--probes->end].call);
    if (probes->end < LONGEST_ROW_OF_PROBES)
        call_queue_add(probes, call_hold(call), call->leave);
}

static void replace_call(struct threads *threads, struct call **holder, struct call *call)
{
    threads_release_call(threads, *holder);
    *holder = call ? call_hold(call) : NULL;
}

struct call *threads_end_call(struct threads *threads, struct thread *thread, int64_t time)
{
    struct call *call = thread->open;
    int64_t length = window_overlap(&threads->window, call->enter, time);
    thread->open = NULL;
    thread->in_calls += length;
    thread->standing.calls += !call->is_kernel;
    thread->standing.initializes |= call->mpi.kind == CALL_INIT;
    call->leave = time;
    if (thread->caller.time >= call->enter)
        call->place.caller = thread->caller.value;
    thread->caller.time = INT64_MIN;
    call->unexplained += length;
    call->state = CALL_HAS_ENDED;
    if (call_is(call, POLLS))
        follow_polling(thread, call);
    if (call_is(call, PROBES))
        follow_probes(threads, thread, call);
    if (call->mpi.kind != CALL_OTHER) {
        replace_call(threads, &thread->last, call);
        thread->may_be_polling = true;
    }
    return call;
}

struct call *threads_leave(struct threads *threads, const struct event *event)
{
    const struct track_use *use = &threads->tracks[event->track];
    struct thread *thread = use->thread;
    if (!thread)
        return NULL;
    struct closed_state closed = open_states_leave(&threads->states, event);
    uint32_t value = closed.state->enter.value;
    if (UNLIKELY(thread->open && threads->values[value].is_tracer && use->layer != LAYER_ACTIVITY))
        thread->open->unexplained -=
            window_overlap(&threads->window, MAX(closed.start, thread->open->enter), event->time);
    if (thread->open && thread->call_track == event->track && !closed.state->marked)
        return NULL;
    log_change(threads, use, value,
               (struct state_change){event->time, state_stack_value(&threads->states.tracks[event->track])});
    return closed.state->marked ? threads_end_call(threads, thread, event->time) : NULL;
}

void threads_take_instant(struct threads *threads, const struct event *event)
{
    struct thread *thread = threads_find(threads, event->track);
    if (thread && event->value != NONE && type_at(threads->defs, event->sample.type)->role == TYPE_IS_CALLER)
        thread->caller = (struct state_change){event->time, event->value};
}

void threads_queue_call(struct threads *threads, struct call *call)
{
    if (call->state != CALL_HAS_ENDED)
        return;
    call->state = CALL_IS_QUEUED;
    call_queue_add(&threads->queued, call_hold(call), call->leave);
    call_queue_add(&call->thread->queued, call, call->leave);
}

struct call *threads_stand_in(struct threads *threads, struct thread *thread, int64_t time)
{
    struct call *call = recycler_take(&threads->calls, sizeof *call);
    *call = (struct call){time,
                          thread->settled_until,
                          time,
                          time,
                          thread->settled_ideal,
                          .before = thread->tally,
                          .thread = thread,
                          .place = {NONE, NO_SITE, NONE},
                          .references = 1,
                          .state = CALL_IS_STAND_IN};
    return call;
}

uint32_t threads_index_of_name(const struct threads *threads, uint32_t value)
{
    return threads->values[value].call_index;
}

void threads_add_unexplained(const struct threads *threads, struct thread *thread, uint32_t value,
                             struct call_time time)
{
    uint32_t index = threads_index_of_name(threads, value);
    GROW_TO(thread->unexplained, thread->unexplained_capacity, index);
    struct unexplained_time *sum = &thread->unexplained[index];
    sum->time += time.time;
    sum->count++;
    if (time.time > sum->longest.time)
        sum->longest = time;
}

/* No wait can be found in a call that nothing refers to, so what is unexplained then stays so. */
void threads_release_call(struct threads *threads, struct call *call)
{
    if (!call || --call->references)
        return;
    if (call->unexplained > 0)
        threads_add_unexplained(
            threads, call->thread, call->place.value,
            (struct call_time){call->unexplained, call->since, call->leave, call->place.site});
    threads_release_call(threads, call->probe);
    recycler_give_back(&threads->calls, call);
}

void threads_finish(struct threads *threads)
{
    for (size_t i = 0; i < threads->count; i++) {
        replace_call(threads, &threads->items[i]->last, NULL);
        forget_probes(threads, &threads->items[i]->probes);
    }
}

void threads_free(struct threads *threads)
{
    for (size_t i = 0; i < threads->count; i++) {
        struct thread *thread = threads->items[i];
        history_free(&thread->history);
        free(thread->queued.items);
        free(thread->probes.items);
        free(thread->unexplained);
        free(thread);
    }
    open_states_free(&threads->states);
    arena_free(&threads->calls.arena);
    free(threads->items);
    free(threads->queued.items);
    free(threads->call_values);
    free(threads->tracks);
    free(threads->values);
}
