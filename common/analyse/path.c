/* The walk back from the last Finalize. It comes to each thread's journals at ever earlier times. */
#include "common/analyse/analyser.h"
#include "common/analyse/history.h"

struct walk {
    struct analyser *analyser;
    struct thread *thread;
    int64_t time;
    int64_t start; /* The earliest of the ranks. */
    __int128_t *by_state;
};

static void go_back_to(struct walk *walk, int64_t time)
{
    struct analyser *analyser = walk->analyser;
    struct thread *thread = walk->thread;
    struct stretch stretch = {clip(analyser, time), clip(analyser, walk->time)};
    walk->time = thread->walked_to = MIN(walk->time, time);
    if (stretch.from >= stretch.to)
        return;
    analyser->results.path.time += stretch.to - stretch.from;
    analyser->results.path.by_rank[thread->rank] += stretch.to - stretch.from;
    history_add_states(&analyser->file, thread, stretch.from, stretch.to, walk->by_state);
    if (analyser->plan.tracks)
        *(struct stretch *)journal_add(&analyser->file, &thread->path, sizeof stretch) = stretch;
}

/* Only clocks that disagree lead to a time that the walk has passed on that thread. */
static void hop(struct walk *walk, struct thread *thread, int64_t time)
{
    walk->thread = thread;
    walk->time = MIN(time, thread->walked_to);
}

static const struct wait *last_hop(struct walk *walk)
{
    struct journal_file *file = &walk->analyser->file;
    const struct wait *wait;
    while ((wait = journal_peek(file, &walk->thread->waits, sizeof *wait)) &&
           (wait->enter >= walk->time || !wait->leader))
        journal_take(file, &walk->thread->waits, sizeof *wait);
    return wait;
}

static const struct start *last_start(struct walk *walk)
{
    struct journal_file *file = &walk->analyser->file;
    const struct start *start;
    while ((start = journal_peek(file, &walk->thread->starts, sizeof *start)) && start->time > walk->time)
        journal_take(file, &walk->thread->starts, sizeof *start);
    return start;
}

/* A thread has waited for a task if it has done nothing new since before that was made. */
static void follow_start(struct walk *walk, struct start start, int64_t last_wait)
{
    go_back_to(walk, start.time);
    if (start.task && history_change_before(&walk->analyser->file, walk->thread, start.time) > start.made)
        return;
    go_back_to(walk, MAX(start.made, last_wait));
    if (start.made >= last_wait)
        hop(walk, start.maker, start.made);
}

static int64_t beginning(const struct walk *walk)
{
    int64_t last_init = walk->analyser->last_init;
    return last_init >= 0 ? last_init : MIN(walk->start, history_start(walk->thread));
}

/* False at the path's beginning. */
static bool step_back(struct walk *walk)
{
    struct journal_file *file = &walk->analyser->file;
    const struct wait *wait = last_hop(walk);
    const struct start *start = last_start(walk);
    int64_t floor = wait ? wait->hop_from : walk->analyser->last_init;
    if (start && start->time > floor) {
        follow_start(walk, *(const struct start *)journal_take(file, &walk->thread->starts, sizeof *start),
                     floor);
        return true;
    }
    go_back_to(walk, wait ? floor : beginning(walk));
    if (wait) {
        journal_take(file, &walk->thread->waits, sizeof *wait);
        hop(walk, wait->leader, wait->hop_to);
    }
    return wait != NULL;
}

void walk_critical_path(struct analyser *analyser)
{
    struct walk walk = {analyser, analyser->finale.thread, analyser->finale.enter, INT64_MAX,
                        times_by_value(analyser)};
    for (size_t i = 0; i < analyser->results.rank_count; i++)
        walk.start = MIN(walk.start, history_start(analyser->ranks[i].thread));
    for (size_t i = 0; i < analyser->threads.count; i++) {
        struct thread *thread = analyser->threads.items[i];
        history_rewind(&analyser->file, thread);
        journal_rewind(&analyser->file, &thread->waits);
        journal_rewind(&analyser->file, &thread->starts);
    }
    analyser->results.path.by_rank = times_by_rank(analyser);
    while (step_back(&walk))
        continue;
    analyser->results.path.by_state = times_sorted(analyser, walk.by_state);
}
