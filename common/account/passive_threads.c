#include "common/account/passive_threads.h"

#include "common/account/sweep.h"

enum {
    LEAST_PART = 100, /* Less than one part in this many of a thread's life tells nothing about it. */
    JOINING_PART =
        10, /* Stopping the threads of a library may take one part in this many of the joiner's life. */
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
        if (log && log->in_joins > (thread->last - thread->first) / JOINING_PART)
            last = MAX(last, log->last_join);
    }
    return last;
}

enum evidence {
    SEEMS_PASSIVE,
    TAKES_PART, /* Its code is not traced, but it waits for other threads at barriers or locks, or they wait
                   for its end. */
    SEEN_ACTIVE,
};

static enum evidence judge_thread(struct timeline *thread, struct journal_file *file, int64_t last_join)
{
    const struct track_log *log = own_log(thread);
    if (log && log->asleep && !is_telling(thread, thread->last - thread->first - log->asleep))
        return SEEMS_PASSIVE;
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
    bool takes_part = (in_shells && meets) || (thread->last <= last_join && is_telling(thread, in_shells));
    return works || drives ? SEEN_ACTIVE : takes_part ? TAKES_PART : SEEMS_PASSIVE;
}

/* Where the code of some threads is traced, those that show none are taken to listen for a library. */
size_t passive_threads_drop(struct timelines *timelines, struct journal_file *file)
{
    if (timelines->of_workers)
        return 0;
    size_t kept = 0, dropped = 0, count = timelines->count;
    enum evidence *evidence = mem_zeroed(count + 1, sizeof *evidence);
    for (size_t first = 0, end; first < count; first = end) {
        struct timeline *items = timelines->items;
        end = (size_t)(timelines_team_end(timelines, items + first) - items);
        int64_t last_join = last_join_of(items + first, items + end);
        enum evidence needed = TAKES_PART;
        for (size_t i = first; i < end; i++) {
            evidence[i] =
                items[i].main || items[i].gpu ? SEEMS_PASSIVE : judge_thread(&items[i], file, last_join);
            needed = MAX(needed, evidence[i]);
        }
        for (size_t i = first; i < end; i++)
            if (items[i].main || items[i].gpu || evidence[i] >= needed)
                items[kept++] = items[i];
            else /* A row with no roles is no thread: a tracer has made it up for its marks or its sums. */
                dropped += timeline_has_roles(&items[i]);
    }
    free(evidence);
    timelines->count = kept;
    return dropped;
}
