/* The walk back from the end of the run. It comes to each thread's journals at ever earlier times. */
#include "common/analyse/analyser.h"
#include "common/analyse/times.h"

enum {
    DOUBTFUL_SHARE = 100 /* The path stands if no more than one part in this many is in doubt. */
};

struct walk {
    struct analyser *analyser;
    struct thread *thread;
    int64_t time;
    int64_t start;               /* The earliest of the ranks. */
    __int128_t *by_state;        /* At each value plus 1, and at 0 for outside any state. */
    struct stretch shown;        /* The path counts only within this time. */
    size_t *first_threads;       /* For each rank, its place in `sorted_threads`. */
    __int128_t length, doubtful; /* Whatever the window is. */
};

static struct state_meaning meaning_of(const struct walk *walk, uint32_t state)
{
    return state == NONE ? (struct state_meaning){.role = ROLE_NONE, .gpu_role = ROLE_NONE}
                         : value_at(walk->analyser->context->defs, state)->meaning;
}

/* As in Scalasca, a wait in a collective is counted from the call's enter, even if its operation begins
 * later. */
static int64_t end_of_wait(const struct wait *wait)
{
    bool from_enter =
        wait->kind != WAIT_NONBLOCKING && wait->kind != WAIT_POLLING && wait->kind != WAIT_LARGE_SEND;
    return (from_enter ? wait->enter : wait->start) + wait->length;
}

/* Drops the thread's waits that begin at that time or later. */
static const struct wait *last_wait(struct walk *walk, const struct thread *thread, int64_t time)
{
    struct journal_file *file = &walk->analyser->file;
    struct journal *waits = waits_of(&walk->analyser->waits, thread);
    const struct wait *wait;
    while ((wait = journal_peek(file, waits, sizeof *wait)) &&
           (wait->enter >= time || walk->analyser->instances.anywhere[wait->kind].members))
        journal_take(file, waits, sizeof *wait);
    return wait;
}

/* The trace shows no code of the thread in this stretch. If another thread of its process has waited in MPI
 * and gone on meanwhile, this one may have worked, or it may have waited for that one. */
static void add_doubt(struct walk *walk, struct stretch stretch)
{
    const struct analyser *analyser = walk->analyser;
    uint32_t rank = walk->thread->rank;
    int64_t most = 0;
    for (size_t i = walk->first_threads[rank];
         i < analyser->threads.count && analyser->sorted_threads[i]->rank == rank; i++) {
        const struct thread *other = analyser->sorted_threads[i];
        if (other == walk->thread || !other->standing.calls)
            continue;
        int64_t waited = 0;
        for (const struct wait *wait = last_wait(walk, other, stretch.to); wait && wait->leave > stretch.from;
             wait = last_wait(walk, other, wait->enter)) {
            if (wait->leave <= stretch.to)
                waited += MAX(end_of_wait(wait) - MAX(wait->enter, stretch.from), 0);
            if (wait->enter < stretch.from)
                break;
        }
        most = MAX(most, waited);
    }
    walk->doubtful += most;
}

static bool shows_no_code(const struct walk *walk, uint32_t state)
{
    return !walk->thread->on_gpu && (state == NONE || meaning_of(walk, state).construct == CONSTRUCT_SHELL);
}

static int64_t clip_to_shown(const struct walk *walk, int64_t time)
{
    return clip(walk->analyser, MAX(MIN(time, walk->shown.to), walk->shown.from));
}

static void go_back_to(struct walk *walk, int64_t time)
{
    struct analyser *analyser = walk->analyser;
    struct thread *thread = walk->thread;
    struct thread_path *path = path_of(analyser, thread);
    struct stretch stretch = {clip_to_shown(walk, time), clip_to_shown(walk, walk->time)};
    for (int64_t to = walk->time; to > time;) {
        struct state_change state = history_state_before(&thread->history, to);
        int64_t from = MAX(state.time, time);
        walk->by_state[(uint32_t)(state.value + 1)] += clip_to_shown(walk, to) - clip_to_shown(walk, from);
        walk->length += to - from;
        if (analyser->handovers.has_teams && shows_no_code(walk, state.value))
            add_doubt(walk, (struct stretch){from, to});
        to = from;
    }
    walk->time = path->walked_to = MIN(walk->time, time);
    if (stretch.from >= stretch.to)
        return;
    analyser->results.path.time += stretch.to - stretch.from;
    analyser->results.path.by_rank[thread->rank] += stretch.to - stretch.from;
    if (analyser->plan.tracks)
        *(struct stretch *)journal_add(&analyser->file, &path->stretches, sizeof stretch) = stretch;
}

/* Only clocks that disagree lead to a time that the walk has passed on that thread. */
static void hop(struct walk *walk, struct thread *thread, int64_t time)
{
    walk->thread = thread;
    walk->time = MIN(time, path_of(walk->analyser, thread)->walked_to);
}

/* Goes back on another thread, and then returns to this one. */
static void go_back_on(struct walk *walk, struct thread *other, int64_t time)
{
    struct thread *thread = walk->thread;
    hop(walk, other, walk->time);
    go_back_to(walk, time);
    hop(walk, thread, walk->time);
}

static bool is_long_pause(const struct walk *walk, struct state_change pause)
{
    return pause.time <= walk->time - LEAST_WAIT;
}

/* Goes back over a part of a stream's pause. That is put down to a call to the GPU's library, if the launcher
 * or the main thread is in one: the launch may be slow, or the GPU may run what the trace does not show. */
static void step_back_in_pause(struct walk *walk, struct thread *launcher, int64_t from)
{
    struct thread *hosts[] = {launcher, walk->analyser->main_threads[launcher->rank]};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        struct state_change state = history_state_before(&hosts[i]->history, walk->time);
        from = MAX(from, state.time);
        if (!hosts[i]->on_gpu && meaning_of(walk, state.value).role == ROLE_DEVICE) {
            go_back_on(walk, hosts[i], from);
            return;
        }
    }
    go_back_to(walk, from);
}

/* Goes back while the stream runs nothing, but not past `limit`. Returns false if it meets a kernel, which
 * may end just as the next one starts. */
static bool cross_pause(struct walk *walk, struct thread *launcher, int64_t limit)
{
    do {
        struct state_change state = history_state_before(&walk->thread->history, walk->time);
        if (occupies_stream(meaning_of(walk, state.value)))
            return false;
        state.time = MAX(state.time, limit);
        if (is_long_pause(walk, state))
            step_back_in_pause(walk, launcher, state.time);
        else
            go_back_to(walk, state.time);
    } while (walk->time > limit);
    return true;
}

static void follow_release(struct walk *walk, struct release release, int64_t floor)
{
    int64_t limit = MAX(release.cause_time, floor);
    if (release.only_if_idle &&
        (walk->thread->on_gpu
             ? !cross_pause(walk, release.cause, limit)
             : history_change_before(&walk->thread->history, release.time) > release.cause_time))
        return;
    go_back_to(walk, limit);
    if (release.cause_time >= floor)
        hop(walk, release.cause, release.cause_time);
}

/* A wait may last through the pauses of a polling loop, so the state alone does not tell. */
static bool is_running(struct walk *walk, const struct thread *thread, uint32_t state)
{
    enum time_role role = meaning_of(walk, state).role;
    const struct wait *wait = last_wait(walk, thread, walk->time);
    return role != ROLE_MPI && role != ROLE_SYNC && role != ROLE_IDLE &&
           (!wait || end_of_wait(wait) < walk->time);
}

/*
 * Between its states a helper is idle; unless it calls MPI, since its own code may then not be traced. As in
 * the account, it is idle in its shell too, if it shows work elsewhere.
 */
static bool is_helper_idle(const struct walk *walk, uint32_t state, uint32_t of_main)
{
    if (walk->thread->on_gpu)
        return !occupies_stream(meaning_of(walk, state));
    if (state == NONE)
        return !walk->thread->standing.calls || of_main != NONE;
    if (meaning_of(walk, state).construct == CONSTRUCT_SHELL)
        return walk->thread->shows_work && !walk->thread->standing.calls;
    return meaning_of(walk, state).role == ROLE_IDLE;
}

/*
 * Goes back over one state of a thread or stream other than the main one, but not past `limit`. If that has
 * been idle with no cause that the trace tells, the time is the main thread's, as long as that has been
 * running. The path stays on the main thread if that has then gone from one state to another. If not, the
 * main thread may itself be waiting for the helper. So it may, unseen, while the helper is in its shell.
 */
static void step_back_on_helper(struct walk *walk, struct thread *main_thread, int64_t limit)
{
    struct state_change own = history_state_before(&walk->thread->history, walk->time);
    int64_t from = MAX(own.time, limit);
    if (is_long_pause(walk, own)) {
        struct state_change of_main = history_state_before(&main_thread->history, walk->time);
        from = MAX(from, of_main.time);
        if (is_helper_idle(walk, own.value, of_main.value) && is_running(walk, main_thread, of_main.value)) {
            if (of_main.time > own.time && meaning_of(walk, own.value).construct != CONSTRUCT_SHELL)
                hop(walk, main_thread, walk->time);
            else
                go_back_on(walk, main_thread, from);
            return;
        }
    }
    go_back_to(walk, from);
}

/* Returns false at the path's beginning. */
static bool step_back(struct walk *walk)
{
    struct analyser *analyser = walk->analyser;
    const struct wait *wait = last_wait(walk, walk->thread, walk->time);
    int64_t floor = wait ? end_of_wait(wait) : analyser->init.seen ? analyser->init.last_enter : -1;
    struct journal *releases = handovers_latest(&analyser->handovers, walk->thread, walk->time);
    const struct release *release =
        releases ? journal_peek(&analyser->file, releases, sizeof *release) : NULL;
    bool released = release && release->time > floor;
    int64_t limit = released                      ? release->time
                    : wait || analyser->init.seen ? floor
                                                  : MIN(walk->start, history_start(&walk->thread->history));
    struct thread *main_thread = analyser->main_threads[walk->thread->rank];
    if (walk->thread != main_thread && walk->time > limit) {
        step_back_on_helper(walk, main_thread, limit);
        return true;
    }
    go_back_to(walk, limit);
    if (released) {
        follow_release(
            walk, *(const struct release *)journal_take(&analyser->file, releases, sizeof *release), floor);
    } else if (wait) {
        journal_take(&analyser->file, waits_of(&analyser->waits, walk->thread), sizeof *wait);
        hop(walk, analyser->threads.items[wait->cause], wait->cause_enter);
    }
    return released || wait;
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

/* The run lasts as long as the main threads do. Another thread may call MPI before and after that. */
static void prepare_ranks(struct walk *walk)
{
    const struct analyser *analyser = walk->analyser;
    struct stretch run = span_of_ranks(analyser);
    walk->start = run.from;
    if (walk->thread && walk->thread != analyser->main_threads[walk->thread->rank])
        walk->shown = run;
    walk->first_threads = mem_zeroed(analyser->results.rank_count, sizeof *walk->first_threads);
    for (size_t i = analyser->threads.count; i--;)
        if (analyser->sorted_threads[i]->rank != NONE)
            walk->first_threads[analyser->sorted_threads[i]->rank] = i;
}

void walk_critical_path(struct analyser *analyser)
{
    const struct defs *defs = analyser->context->defs;
    struct walk walk = {analyser,
                        analyser->finale.thread,
                        analyser->finale.enter,
                        INT64_MAX,
                        mem_zeroed(defs->values.count + 1, sizeof(__int128_t)),
                        .shown = {0, INT64_MAX}};
    prepare_ranks(&walk);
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
    if (walk.doubtful > walk.length / DOUBTFUL_SHARE) {
        analyser->results.path =
            (struct critical_path){.absent = "several threads of a rank call MPI, and the trace does not "
                                             "tell when they wait for each other"};
        for (size_t i = 0; i < analyser->threads.count; i++)
            journal_free(&path_of(analyser, analyser->threads.items[i])->stretches);
    }
    free(walk.by_state);
    free(walk.first_threads);
}
