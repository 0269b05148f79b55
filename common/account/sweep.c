#include "common/account/sweep.h"

/* Where the tracks of a thread disagree, the highest of these has its way. */
enum precedence {
    SAYS_NOTHING,
    SAYS_WORK,
    SAYS_PLAIN_ROLE,
    SAYS_GPU_CALL,
    SAYS_MPI_CALL,
    SAYS_TRACER,
    SAYS_RUNNING,
};

static enum precedence precedence_of(const struct source *source)
{
    const struct doing *doing = &source->doing;
    bool has_activity = source->timeline->has_activity;
    if (doing->role == ROLE_NONE)
        return SAYS_NOTHING;
    if (has_activity && source->decides)
        return doing->role == ROLE_WORK                    ? SAYS_RUNNING
               : doing->construct == CONSTRUCT_TRACING_OFF ? SAYS_TRACER
                                                           : SAYS_PLAIN_ROLE;
    if (doing->role == ROLE_TRACER)
        return SAYS_TRACER;
    if (doing->in_call)
        return SAYS_MPI_CALL;
    if (doing->role == ROLE_DEVICE && has_activity)
        return SAYS_GPU_CALL;
    if (!source->decides)
        return SAYS_NOTHING;
    return doing->role == ROLE_WORK ? SAYS_WORK : SAYS_PLAIN_ROLE;
}

/* The same for the name of the function. Paraver's "Running" is none, but a worker's task is one. */
static int naming_precedence(const struct source *source)
{
    if (source->doing.function == NONE)
        return 0;
    if (source->type_role == TYPE_IS_WORKER || source->doing.construct == CONSTRUCT_PARALLEL ||
        source->doing.construct == CONSTRUCT_TASK)
        return 2;
    return source->type_role == TYPE_IS_FUNCTIONS || (source->is_own && source->type_role == TYPE_IS_PLAIN);
}

static struct doing combine_tracks(const struct timeline *thread)
{
    struct doing doing = DOING_NOTHING;
    enum precedence highest = SAYS_NOTHING;
    int best_name = 0;
    uint8_t waits_in = CONSTRUCT_NONE;
    for (const struct source *source = thread->sources; source < thread->sources + thread->source_count;
         source++) {
        enum precedence precedence = precedence_of(source);
        if (precedence > highest) {
            highest = precedence;
            doing.state = source->doing.state;
            doing.role = source->doing.role;
            doing.construct = source->doing.construct;
        }
        int name = naming_precedence(source);
        if (name > best_name) {
            best_name = name;
            doing.function = source->doing.function;
        }
        if (source->doing.role == ROLE_SYNC && source->doing.construct)
            waits_in = source->doing.construct;
        doing.in_call |= source->doing.in_call;
        doing.in_parallel |= source->doing.in_parallel;
    }
    if (doing.role == ROLE_SYNC &&
        !doing.construct) /* Paraver's state does not tell a barrier from a lock. */
        doing.construct = waits_in;
    return doing;
}

static inline void update_thread(struct timeline *thread, int64_t now)
{
    struct doing *doing = &thread->doing;
    if (UNLIKELY(now <= thread->first || now > thread->last)) {
        *doing = DOING_NOTHING;
        doing->role = ROLE_IDLE;
        return;
    }
    bool plain = thread->source_count == 1 && !thread->has_activity;
    *doing = plain ? thread->sources->doing : combine_tracks(thread);
    if (doing->role == ROLE_NONE)
        doing->role = thread->role_of_gaps;
    else if (doing->construct == CONSTRUCT_SHELL && doing->role == ROLE_WORK)
        doing->role = thread->role_of_shells;
}

/* `step` is 1 for a stream that takes this up, and -1 for one that stops. */
static void count_stream(struct timeline *gpu, const struct doing *doing, int step)
{
    gpu->working_streams += doing->role == ROLE_WORK ? step : 0;
    gpu->copying_streams += doing->role == ROLE_COPY ? step : 0;
    gpu->streams.computing += (size_t)(doing->gpu_work & GPU_COMPUTES ? step : 0);
    gpu->streams.communicating += (size_t)(doing->gpu_work & GPU_COMMUNICATES ? step : 0);
    gpu->streams.copying += (size_t)(doing->gpu_work & GPU_COPIES ? step : 0);
}

/* A GPU works while any of its streams does. Its state is that of the stream that took up its role last. */
static void update_gpu(struct timeline *gpu, const struct doing *before, const struct doing *after)
{
    count_stream(gpu, before, -1);
    count_stream(gpu, after, 1);
    uint8_t role = gpu->working_streams ? ROLE_WORK : gpu->copying_streams ? ROLE_COPY : ROLE_IDLE;
    if (role != gpu->doing.role || role == after->role)
        gpu->doing = role == after->role ? *after : DOING_NOTHING;
    gpu->doing.role = role;
}

/* Makes the last entry that is left the source's own. Returns NULL if there is none. */
static inline const struct log_entry *load_entry(struct sweep *sweep, struct source *source)
{
    const struct log_entry *entry = journal_take(sweep->file, &source->log->entries, sizeof *entry);
    source->doing = entry ? entry->doing : DOING_NOTHING;
    return entry;
}

static inline void sift_down(struct sweep *sweep, size_t at)
{
    struct pending_change *heap = sweep->heap, moved = heap[at];
    for (size_t child; (child = 2 * at + 1) < sweep->count; at = child) {
        child += child + 1 < sweep->count && heap[child + 1].time > heap[child].time;
        if (heap[child].time <= moved.time)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

struct sweep sweep_start(struct journal_file *file, struct timeline *first, const struct timeline *end)
{
    struct sweep sweep = {file, .now = INT64_MAX};
    size_t capacity = 0;
    for (struct timeline *timeline = first; timeline < end; timeline++) {
        timeline->doing = DOING_NOTHING;
        timeline->doing.role = ROLE_IDLE;
        timeline->streams = (struct stream_counts){0};
        timeline->working_streams = timeline->copying_streams = 0;
        for (struct source *source = timeline->sources; source < timeline->sources + timeline->source_count;
             source++) {
            source->timeline = timeline;
            journal_rewind(file, &source->log->entries);
            const struct log_entry *entry = load_entry(&sweep, source); /* All its states have ended there. */
            GROW_TO(sweep.heap, capacity, sweep.count);
            if (entry)
                sweep.heap[sweep.count++] = (struct pending_change){entry->time, source};
        }
    }
    for (size_t at = sweep.count / 2; at > 0; at--)
        sift_down(&sweep, at - 1);
    return sweep;
}

/* An entry that is later than `now` lasts no time. That makes one stretch of copies that overlap. */
void sweep_step(struct sweep *sweep)
{
    struct source *source = sweep->heap->source;
    struct doing before = source->doing;
    sweep->now = sweep_next_time(sweep);
    const struct log_entry *entry = load_entry(sweep, source);
    if (entry)
        sweep->heap->time = entry->time;
    else
        *sweep->heap = sweep->heap[--sweep->count];
    sift_down(sweep, 0);
    if (source->timeline->gpu)
        update_gpu(source->timeline, &before, &source->doing);
    else
        update_thread(source->timeline, sweep->now);
}

void sweep_end(struct sweep *sweep)
{
    free(sweep->heap);
}
