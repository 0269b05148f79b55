#include "common/account/passive_threads.h"

#include "common/account/sweep.h"

enum {
    LEAST_PART = 100 /* Less than one part in this many of a thread's life tells nothing about it. */
};

static bool is_telling(const struct timeline *thread, int64_t time)
{
    return time > (thread->last - thread->first) / LEAST_PART;
}

/* Returns NULL if the thread has states only on side tracks. */
static const struct track_log *own_log(const struct timeline *thread)
{
    for (size_t i = 0; i < thread->source_count; i++)
        if (thread->sources[i].is_own)
            return thread->sources[i].log;
    return NULL;
}

/* The end of the last join among the threads that really wait in joins, or INT64_MIN. */
static int64_t last_join_of(const struct timeline *first, const struct timeline *end)
{
    int64_t last = INT64_MIN;
    for (const struct timeline *thread = first; thread < end; thread++) {
        const struct track_log *log = own_log(thread);
        if (log && is_telling(thread, log->in_joins))
            last = MAX(last, log->last_join);
    }
    return last;
}

/*
 * A thread whose code is not traced may compute, or may listen for a library. It is taken to compute, in its
 * shell, if it waits for other threads at barriers or locks, or if they wait for its end.
 */
static bool thread_counts(struct timeline *thread, struct journal_file *file, int64_t last_join)
{
    const struct track_log *log = own_log(thread);
    if (log && log->asleep && !is_telling(thread, thread->last - thread->first - log->asleep))
        return false;
    bool works = false, drives = false;
    int64_t in_shells = 0;
    struct sweep sweep = sweep_start(file, thread, thread + 1);
    for (; sweep.count && !works; sweep_step(&sweep)) {
        enum time_role role = sweep_next_time(&sweep) < sweep.now ? thread->doing.role : ROLE_NONE;
        works = role == ROLE_WORK;
        drives |= role == ROLE_DEVICE || role == ROLE_COPY || role == ROLE_IO;
        if (role == ROLE_IDLE && thread->doing.construct == CONSTRUCT_SHELL)
            in_shells += sweep.now - sweep_next_time(&sweep);
    }
    sweep_end(&sweep);
    thread->role_of_shells = works ? ROLE_IDLE : ROLE_WORK;
    bool meets = log && is_telling(thread, log->at_meetings);
    return works || drives || (in_shells && meets) ||
           (thread->last <= last_join && is_telling(thread, in_shells));
}

size_t passive_threads_drop(struct timelines *timelines, struct journal_file *file)
{
    if (timelines->of_workers)
        return 0;
    size_t kept = 0, count = timelines->count;
    for (struct timeline *first = timelines->items, *end; first < timelines->items + count; first = end) {
        end = timelines_team_end(timelines, first);
        int64_t last_join = last_join_of(first, end);
        for (struct timeline *timeline = first; timeline < end; timeline++)
            if (timeline->main || timeline->gpu || thread_counts(timeline, file, last_join))
                timelines->items[kept++] = *timeline;
    }
    timelines->count = kept;
    return count - kept;
}
