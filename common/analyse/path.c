/* The walk back from the end of the run. It comes to each thread's journals at ever earlier times. */
#include "common/analyse/analyser.h"
#include "common/analyse/times.h"

struct walk {
    struct analyser *analyser;
    struct thread *thread;
    int64_t time;
    int64_t start;        /* The earliest of the ranks. */
    __int128_t *by_state; /* At each value plus 1, and at 0 for outside any state. */
};

static void go_back_to(struct walk *walk, int64_t time)
{
    struct analyser *analyser = walk->analyser;
    struct thread *thread = walk->thread;
    struct thread_path *path = path_of(analyser, thread);
    struct stretch stretch = {clip(analyser, time), clip(analyser, walk->time)};
    walk->time = path->walked_to = MIN(walk->time, time);
    if (stretch.from >= stretch.to)
        return;
    analyser->results.path.time += stretch.to - stretch.from;
    analyser->results.path.by_rank[thread->rank] += stretch.to - stretch.from;
    for (int64_t to = stretch.to; to > stretch.from;) {
        struct state_change state = history_state_before(&thread->history, to);
        walk->by_state[(uint32_t)(state.value + 1)] += to - MAX(state.time, stretch.from);
        to = state.time;
    }
    if (analyser->plan.tracks)
        *(struct stretch *)journal_add(&analyser->file, &path->stretches, sizeof stretch) = stretch;
}

/* Only clocks that disagree lead to a time that the walk has passed on that thread. */
static void hop(struct walk *walk, struct thread *thread, int64_t time)
{
    walk->thread = thread;
    walk->time = MIN(time, path_of(walk->analyser, thread)->walked_to);
}

static const struct wait *last_wait(struct walk *walk)
{
    struct journal_file *file = &walk->analyser->file;
    struct journal *waits = waits_of(&walk->analyser->waits, walk->thread);
    const struct wait *wait;
    while ((wait = journal_peek(file, waits, sizeof *wait)) &&
           (wait->enter >= walk->time || walk->analyser->instances.anywhere[wait->kind].members))
        journal_take(file, waits, sizeof *wait);
    return wait;
}

/* On a stream, the kernel before may end just as the released one starts. */
static bool was_busy(const struct walk *walk, struct release release)
{
    struct history *history = &walk->thread->history;
    uint32_t state = walk->thread->on_gpu ? history_state_before(history, release.time).value : NONE;
    enum time_role role =
        state == NONE ? ROLE_NONE : value_at(walk->analyser->context->defs, state)->meaning.gpu_role;
    return role == ROLE_WORK || role == ROLE_COPY ||
           history_change_before(history, release.time) > release.cause_time;
}

static void follow_release(struct walk *walk, struct release release, int64_t floor)
{
    go_back_to(walk, release.time);
    if (release.only_if_idle && was_busy(walk, release))
        return;
    go_back_to(walk, MAX(release.cause_time, floor));
    if (release.cause_time >= floor)
        hop(walk, release.cause, release.cause_time);
}

/* As in Scalasca, a wait in a collective is counted from the call's enter, even if its operation begins
 * later. */
static int64_t end_of_wait(const struct wait *wait)
{
    bool from_enter = wait->kind != WAIT_NONBLOCKING && wait->kind != WAIT_POLLING;
    return (from_enter ? wait->enter : wait->start) + wait->length;
}

/* Returns false at the path's beginning. */
static bool step_back(struct walk *walk)
{
    struct analyser *analyser = walk->analyser;
    const struct wait *wait = last_wait(walk);
    struct release release;
    int64_t floor = wait ? end_of_wait(wait) : analyser->init.seen ? analyser->init.last_enter : -1;
    if (handovers_take_release(&analyser->handovers, walk->thread, floor, walk->time, &release)) {
        follow_release(walk, release, floor);
        return true;
    }
    go_back_to(walk,
               wait || analyser->init.seen ? floor : MIN(walk->start, history_start(&walk->thread->history)));
    if (wait) {
        journal_take(&analyser->file, waits_of(&analyser->waits, walk->thread), sizeof *wait);
        hop(walk, analyser->threads.items[wait->cause], wait->cause_enter);
    }
    return wait != NULL;
}

/* Without MPI, the run ends with a main thread, or with a stream that one has left running. */
static void start_at_end_of_run(struct walk *walk)
{
    const struct analyser *analyser = walk->analyser;
    for (size_t i = 0; i < analyser->threads.count; i++) {
        struct thread *thread = analyser->sorted_threads[i];
        bool may_end = thread == analyser->main_threads[thread->rank] ||
                       handovers_know_launches(&analyser->handovers, thread);
        if (may_end && (!walk->thread || history_end(&thread->history) > walk->time)) {
            walk->thread = thread;
            walk->time = history_end(&thread->history);
        }
    }
}

void walk_critical_path(struct analyser *analyser)
{
    const struct defs *defs = analyser->context->defs;
    struct walk walk = {analyser, analyser->finale.thread, analyser->finale.enter, INT64_MAX,
                        mem_zeroed(defs->values.count + 1, sizeof(__int128_t))};
    for (size_t i = 0; i < analyser->results.rank_count; i++)
        walk.start = MIN(walk.start, history_start(&analyser->main_threads[i]->history));
    for (size_t i = 0; i < analyser->threads.count; i++) {
        const struct thread *thread = analyser->threads.items[i];
        path_of(analyser, thread)->walked_to = INT64_MAX;
        journal_rewind(&analyser->file, waits_of(&analyser->waits, thread));
    }
    handovers_finish(&analyser->handovers);
    if (!walk.thread)
        start_at_end_of_run(&walk);
    analyser->results.path.by_rank = times_zeroed(&analyser->arena, analyser->results.rank_count);
    while (walk.thread && step_back(&walk))
        continue;
    struct time_sums states = {0};
    for (uint32_t i = 0; i <= defs->values.count; i++)
        if (walk.by_state[i])
            time_sums_add(&states,
                          (struct named_time){name_of_value(defs, i - 1), NO_SITE, walk.by_state[i]});
    analyser->results.path.by_state = time_sums_sorted(&states, &analyser->arena);
    free(walk.by_state);
}
