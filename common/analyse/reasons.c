/* Compares what a late rank ran with what its waiters ran, from their last meeting to the wait. */
#include "common/analyse/suspects.h"

enum {
    COMPARED_WAITS = 32, /* Of one suspect. */
    EXPLAINS = 3,        /* A state is the reason if it accounts for one part in this many of the waits, */
    NOTICEABLE = 50,     /* and takes one part in this many longer. */
};

/* A wait in a kernel may begin with the rank's GPU, or else with its host. Any other begins on the late
 * thread. */
enum scope {
    SCOPE_OWN,
    SCOPE_HOST,
    SCOPES,
};

struct comparison {
    double *late[SCOPES], *waiting[SCOPES]; /* Times by value, as history_add_states() has them. */
    double direct, passed;                  /* The two parts of the compared waits. */
    double later_start; /* How much longer than the waiters the late rank has not existed. */
    size_t picked, seen;
    bool in_kernels;
};

static void add_states_of(struct analyser *analyser, struct thread *thread, struct weighted_span span,
                          int64_t resume_at, double **times)
{
    if (!thread->runs_kernels) {
        history_add_states(&thread->history, span, resume_at, times[SCOPE_OWN]);
        return;
    }
    for (size_t i = 0; i < analyser->threads.count; i++) {
        struct thread *other = analyser->threads.items[i];
        if (other->process == thread->process)
            history_add_states(&other->history, span, resume_at,
                               times[other->on_gpu ? SCOPE_OWN : SCOPE_HOST]);
    }
}

/* When the thread's rank began to do anything, if that is after the meeting. */
static int64_t active_from(const struct analyser *analyser, const struct thread *thread,
                           const struct wait *wait)
{
    return MIN(MAX(history_start(&analyser->main_threads[thread->rank]->history), wait->met), wait->leave);
}

static void compare_wait(struct analyser *analyser, struct comparison *comparison, struct thread *waiter,
                         const struct wait *wait, double weight)
{
    struct thread *cause = analyser->threads.items[wait->cause];
    struct weighted_span late = {active_from(analyser, cause, wait), MIN(wait->cause_enter, wait->leave),
                                 weight};
    struct weighted_span waiting = {active_from(analyser, waiter, wait), wait->start, weight};
    add_states_of(analyser, cause, late, wait->leave, comparison->late);
    add_states_of(analyser, waiter, waiting, wait->leave, comparison->waiting);
    comparison->later_start += weight * (double)(late.from - waiting.from);
    comparison->direct += weight * (double)wait->direct;
    comparison->passed += weight * (double)(wait->length - wait->direct);
    comparison->in_kernels |= waiter->runs_kernels;
}

static bool is_call_value(const struct value *value)
{
    return value_is_mpi_call(value) || value->meaning.construct == CONSTRUCT_COMMUNICATION_KERNEL;
}

/* The threads of a host are always in some state, so only those in which they do something count. */
static bool may_be_reason(const struct comparison *comparison, enum scope scope, const struct value *value)
{
    if (!value)
        return !comparison->in_kernels;
    if (comparison->in_kernels && scope == SCOPE_OWN)
        return value->meaning.gpu_role != ROLE_NONE;
    enum time_role role = value->meaning.role;
    return value->meaning.construct != CONSTRUCT_NOT_CREATED &&
           (scope == SCOPE_OWN || role == ROLE_WORK || role == ROLE_IO || role == ROLE_TRACER);
}

/* The ranks may wait in different calls, so the calls count as one state, without the waits that were passed
 * on. */
static struct reason largest_excess(const struct defs *defs, const struct comparison *comparison,
                                    enum scope scope)
{
    struct reason best = {.value = NONE}, best_call = best;
    double most = 0, most_in_call = 0, in_calls = -comparison->passed;
    for (uint32_t i = 0; i <= defs->values.count; i++) {
        struct reason reason = {true, .value = i - 1, comparison->late[scope][i],
                                comparison->waiting[scope][i]};
        const struct value *value = i ? value_at(defs, i - 1) : NULL;
        double excess = reason.own_time - reason.waiters_time;
        bool is_call = value && is_call_value(value);
        in_calls += is_call ? excess : 0;
        if (excess > (is_call ? most_in_call : most) && may_be_reason(comparison, scope, value)) {
            *(is_call ? &best_call : &best) = reason;
            *(is_call ? &most_in_call : &most) = excess;
        }
    }
    if (MIN(in_calls, most_in_call) > most) {
        best = best_call;
        most = MIN(in_calls, most_in_call);
    }
    return most * EXPLAINS >= comparison->direct && most * NOTICEABLE >= best.waiters_time
               ? best
               : (struct reason){.value = NONE};
}

static void conclude_comparison(struct analyser *analyser, struct suspect *suspect,
                                struct comparison *comparison, bool all_picked)
{
    const struct defs *defs = analyser->context->defs;
    if (!comparison->picked)
        compare_wait(analyser, comparison, suspect->largest->worst_waiter, &suspect->largest->worst, 1);
    suspect->reason = (struct reason){2 * comparison->later_start > comparison->direct, .value = NONE};
    suspect->reason.starts_late = suspect->reason.found;
    for (enum scope scope = 0; scope < SCOPES && !suspect->reason.found; scope++)
        suspect->reason = largest_excess(defs, comparison, scope);
    suspect->reason.exact = all_picked && comparison->picked <= COMPARED_WAITS;
}

/* The picked waits come latest first, so each history is read only once. */
void suspects_find_reasons(struct suspects *suspects, const struct causes *causes)
{
    struct analyser *analyser = causes->analyser;
    const size_t values = analyser->context->defs->values.count + 1;
    const struct picked_wait *end = causes->picked + causes->picked_count;
    double *room = mem_zeroed(suspects->count * SCOPES * 2 * values + 1, sizeof *room), *next = room;
    struct comparison comparisons[MAX_SUSPECTS] = {0};
    for (size_t i = 0; i < suspects->count * SCOPES; i++, next += 2 * values) {
        comparisons[i / SCOPES].late[i % SCOPES] = next;
        comparisons[i / SCOPES].waiting[i % SCOPES] = next + values;
    }
    for (const struct picked_wait *picked = causes->picked; picked < end; picked++)
        if (causes->charges[picked->charge].suspect != NONE)
            comparisons[causes->charges[picked->charge].suspect].picked++;
    for (const struct picked_wait *picked = causes->picked; picked < end; picked++) {
        uint32_t index = causes->charges[picked->charge].suspect;
        if (index == NONE)
            continue;
        size_t stride = (comparisons[index].picked + COMPARED_WAITS - 1) / COMPARED_WAITS;
        if (comparisons[index].seen++ % stride == 0)
            compare_wait(analyser, &comparisons[index], picked->waiter, &picked->wait,
                         (double)stride * causes_weight_of(causes, picked));
    }
    for (size_t i = 0; i < suspects->count; i++)
        conclude_comparison(analyser, &suspects->items[i], &comparisons[i], causes->pick_step == 0);
    free(room);
}
