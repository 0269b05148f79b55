#include "common/account/track_logs.h"

enum {
    SEARCHED_DEPTH = 32 /* How far out a role or a function is looked for, so that deep stacks stay cheap. */
};

static NEVER_INLINE void meet_track(const struct defs *defs, struct track_log *log, uint32_t id)
{
    const struct track *track = track_at(defs, id), *timeline = track_at(defs, track->owner);
    const struct type *type = type_at(defs, track->type);
    log->known = true;
    log->on_gpu = track_is_on_gpu(timeline);
    log->ignored = type_is_derived(type) || type->role == TYPE_IS_FRAMES ||
                   (track->process == NONE && type->role != TYPE_IS_WORKER);
}

/* The latest entry ends at `time`. */
static void note_wait(struct track_log *log, int64_t time)
{
    uint8_t construct = log->latest->doing.construct;
    int64_t length = time - log->latest->time;
    if (construct == CONSTRUCT_SLEEP) {
        log->asleep += length;
    } else if (construct == CONSTRUCT_BARRIER || construct == CONSTRUCT_LOCK) {
        log->at_meetings += length;
    } else if (construct == CONSTRUCT_JOIN) {
        log->in_joins += length;
        log->last_join = time;
    }
}

static inline void add_entry(struct track_logs *logs, struct track_log *log, int64_t time, struct doing doing)
{
    if (UNLIKELY(!log->latest))
        log->first = time;
    else if (log->latest->doing.role == ROLE_SYNC)
        note_wait(log, time);
    if (!log->latest || log->latest->time != time)
        log->latest = journal_add(&logs->file, &log->entries, sizeof *log->latest);
    else if (UNLIKELY(log->latest->doing.gpu_work))
        doing.gpu_work |= GPU_STARTS_WORK;
    *log->latest = (struct log_entry){time, doing};
    log->last = time;
    log->has_roles |= doing.role != ROLE_NONE;
}

static inline struct state_meaning meaning_at(const struct defs *defs, const struct state_stack *stack,
                                              size_t depth)
{
    return value_at(defs, stack->items[depth - 1].enter.value)->meaning;
}

static uint8_t gpu_work_of(const struct defs *defs, const struct state_stack *stack)
{
    uint8_t work = 0;
    for (size_t depth = stack->depth, floor = depth - MIN(depth, SEARCHED_DEPTH); depth > floor; depth--) {
        struct state_meaning meaning = meaning_at(defs, stack, depth);
        if (meaning.gpu_role == ROLE_WORK)
            work |= meaning.construct == CONSTRUCT_COMMUNICATION_KERNEL ? GPU_COMMUNICATES : GPU_COMPUTES;
        else if (meaning.gpu_role == ROLE_COPY)
            work |= GPU_COPIES;
    }
    return work;
}

/* The tracer's state or the MPI call decides, wherever it is in the stack; else the innermost state does. */
static inline struct doing doing_of(const struct defs *defs, const struct track_log *log,
                                    const struct state_stack *stack)
{
    struct doing doing = DOING_NOTHING;
    doing.in_call = log->call_depth;
    doing.in_parallel = log->parallel_depth;
    doing.gpu_work = log->on_gpu ? gpu_work_of(defs, stack) : 0;
    size_t depth = log->tracer_depth ? log->tracer_depth : log->call_depth ? log->call_depth : stack->depth;
    for (size_t floor = depth - MIN(depth, SEARCHED_DEPTH); depth > floor; depth--) {
        struct state_meaning meaning = meaning_at(defs, stack, depth);
        uint8_t role = log->on_gpu ? meaning.gpu_role : meaning.role;
        if (doing.role == ROLE_NONE && role != ROLE_NONE) {
            doing.state = stack->items[depth - 1].enter.value;
            doing.role = role;
            doing.construct = meaning.construct;
        }
        if (role == ROLE_WORK && meaning.construct != CONSTRUCT_SHELL) {
            doing.function =
                meaning.construct == CONSTRUCT_IMPLICIT_TASK ? NONE : stack->items[depth - 1].enter.value;
            break;
        }
    }
    return doing;
}

/* Returns false if the state changes nothing, since one around it decides. */
static inline bool note_enter(struct track_log *log, const struct value *value, size_t depth)
{
    const unsigned of_teams =
        1 << CONSTRUCT_PARALLEL | 1 << CONSTRUCT_TASK | 1 << CONSTRUCT_BARRIER | 1 << CONSTRUCT_JOIN;
    log->shares_work |= of_teams >> value->meaning.construct & 1;
    log->runs_collectives |=
        value->meaning.construct == CONSTRUCT_COMMUNICATION_KERNEL && value->meaning.role == ROLE_SYNC;
    if (log->tracer_depth)
        return false;
    if (value->meaning.role == ROLE_TRACER) {
        log->tracer_depth = depth;
    } else if (log->call_depth) {
        return false;
    } else if (value_is_mpi_call(value)) {
        log->call_depth = depth;
        log->calls++;
        log->initializes |= value->call.kind == CALL_INIT;
    } else if (value->meaning.construct == CONSTRUCT_PARALLEL && !log->parallel_depth) {
        log->parallel_depth = depth;
        log->has_parallel = true;
    }
    return true;
}

/* The same, for the end of the state at that depth. */
static inline bool note_leave(struct track_log *log, size_t depth)
{
    size_t deciding = log->tracer_depth ? log->tracer_depth : log->call_depth;
    if (deciding && deciding < depth)
        return false;
    log->tracer_depth = 0;
    log->call_depth = log->call_depth == depth ? 0 : log->call_depth;
    log->parallel_depth = log->parallel_depth == depth ? 0 : log->parallel_depth;
    return true;
}

/*
 * For the boundary that comes while a critical section is the innermost state. Only one thread can run it, so
 * this one has waited until the last of the others left.
 */
static NEVER_INLINE void split_critical(struct track_logs *logs, struct track_log *log,
                                        const struct state_stack *stack, const struct event *event)
{
    uint32_t process = track_at(logs->defs, event->track)->process;
    const struct event *enter = &state_stack_top(stack)->enter;
    if (process == NONE || enter->value != log->latest->doing.state)
        return;
    GROW_TO(logs->releases, logs->release_capacity, process);
    int64_t acquired = MIN(logs->releases[process], event->time);
    if (log->latest->time == enter->time && acquired > enter->time) {
        struct doing running = log->latest->doing;
        struct state_stack around = {stack->items, .depth = stack->depth - 1};
        log->latest->doing.role = ROLE_SYNC;
        log->latest->doing.construct = CONSTRUCT_LOCK;
        log->latest->doing.function = doing_of(logs->defs, log, &around).function;
        add_entry(logs, log, acquired, running);
    }
    if (event->kind == EVENT_LEAVE)
        logs->releases[process] = event->time;
}

static inline void take_boundary(struct track_logs *logs, const struct event *event)
{
    GROW_TO(logs->states, logs->state_capacity, event->track);
    struct track_log *log = &logs->states[event->track];
    if (UNLIKELY(!log->known))
        meet_track(logs->defs, log, event->track);
    if (log->ignored)
        return;
    struct state_stack *stack = open_states_of(&logs->open, event->track);
    if (UNLIKELY(log->latest && log->latest->doing.construct == CONSTRUCT_CRITICAL))
        split_critical(logs, log, stack, event);
    if (event->kind == EVENT_ENTER)
        open_states_enter(&logs->open, event);
    else
        open_states_leave(&logs->open, event);
    if (log->on_gpu ||
        (event->kind == EVENT_ENTER ? note_enter(log, value_at(logs->defs, event->value), stack->depth)
                                    : note_leave(log, stack->depth + 1)))
        add_entry(logs, log, event->time, doing_of(logs->defs, log, stack));
}

static void take_transfer(struct track_logs *logs, const struct event *link)
{
    uint32_t issuer = link->flags & FLAG_FETCHED ? link->link.to : link->track;
    if (!track_is_on_gpu(track_at(logs->defs, issuer)) || link->link.duration < 0)
        return;
    GROW_TO(logs->copies, logs->copy_capacity, issuer);
    struct track_log *log = &logs->copies[issuer];
    struct doing copying = DOING_NOTHING;
    copying.role = ROLE_COPY;
    copying.gpu_work = GPU_COPIES;
    int64_t first = log->latest ? MIN(log->first, link_start(link)) : link_start(link);
    int64_t end = log->latest ? MAX(log->last, link_end(link)) : link_end(link);
    add_entry(logs, log, link_start(link), copying);
    add_entry(logs, log, end, DOING_NOTHING);
    log->first = first;
}

void track_logs_take(struct track_logs *logs, const struct event *events, size_t count)
{
    for (const struct event *event = events; event < events + count; event++) {
        if (event->kind == EVENT_ENTER || event->kind == EVENT_LEAVE)
            take_boundary(logs, event);
        else if (event->kind == EVENT_LINK && event->value == LINK_RMA)
            take_transfer(logs, event);
    }
}

struct track_log *track_logs_states(const struct track_logs *logs, uint32_t track)
{
    return track < logs->state_capacity && logs->states[track].latest ? &logs->states[track] : NULL;
}

struct track_log *track_logs_copies(const struct track_logs *logs, uint32_t track)
{
    return track < logs->copy_capacity && logs->copies[track].latest ? &logs->copies[track] : NULL;
}

void track_logs_free(struct track_logs *logs)
{
    for (size_t i = 0; i < logs->state_capacity; i++)
        journal_free(&logs->states[i].entries);
    for (size_t i = 0; i < logs->copy_capacity; i++)
        journal_free(&logs->copies[i].entries);
    free(logs->states);
    free(logs->copies);
    free(logs->releases);
    open_states_free(&logs->open);
    journal_file_free(&logs->file);
}
