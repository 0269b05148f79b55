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
static unsigned naming_precedence(const struct source *source)
{
    if (source->doing.function == NONE)
        return 0;
    if (source->type_role == TYPE_IS_WORKER || source->doing.construct == CONSTRUCT_PARALLEL ||
        source->doing.construct == CONSTRUCT_TASK)
        return 2;
    return source->type_role == TYPE_IS_FUNCTIONS || (source->is_own && source->type_role == TYPE_IS_PLAIN);
}

/* The greatest claim is that of the highest precedence, and then of the first source. 0 is no claim. */
static uint64_t claim_of(unsigned precedence, size_t index)
{
    return precedence ? (uint64_t)precedence << 32 | (uint32_t)~index : 0;
}

static const struct doing *claimed_doing(const struct timeline *thread, uint64_t claim)
{
    return &thread->sources[(uint32_t)~claim].doing;
}

static void update_verdict(const struct timeline *thread, size_t index)
{
    struct source *source = &thread->sources[index];
    const struct doing *doing = &source->doing;
    bool waits = doing->role == ROLE_SYNC && doing->construct;
    struct verdict verdict = {
        claim_of(precedence_of(source), index), claim_of(naming_precedence(source), index),
        claim_of(waits ? (unsigned)index + 1 : 0, index), doing->in_call, doing->in_parallel};
    for (size_t child = 2 * index + 1; child < MIN(2 * index + 3, thread->source_count); child++) {
        const struct verdict *below = &thread->sources[child].verdict;
        verdict.role = MAX(verdict.role, below->role);
        verdict.function = MAX(verdict.function, below->function);
        verdict.wait = MAX(verdict.wait, below->wait);
        verdict.in_call |= below->in_call;
        verdict.in_parallel |= below->in_parallel;
    }
    source->verdict = verdict;
}

static struct doing combine_tracks(const struct timeline *thread)
{
    const struct verdict *verdict = &thread->sources->verdict;
    struct doing doing = verdict->role ? *claimed_doing(thread, verdict->role) : DOING_NOTHING;
    doing.function = verdict->function ? claimed_doing(thread, verdict->function)->function : NONE;
    doing.in_call = verdict->in_call;
    doing.in_parallel = verdict->in_parallel;
    /* Paraver's state does not tell a barrier from a lock. */
    if (doing.role == ROLE_SYNC && !doing.construct && verdict->wait)
        doing.construct = claimed_doing(thread, verdict->wait)->construct;
    return doing;
}

static inline void update_thread(struct timeline *thread, const struct source *changed, int64_t now)
{
    struct doing *doing = &thread->doing;
    bool plain = thread->source_count == 1 && !thread->has_activity;
    for (size_t place = (size_t)(changed - thread->sources) + 1; !plain && place; place /= 2)
        update_verdict(thread, place - 1);
    if (UNLIKELY(now <= thread->first || now > thread->last)) {
        *doing = DOING_NOTHING;
        doing->role = ROLE_IDLE;
        return;
    }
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
        for (size_t index = timeline->source_count; index > 0; index--)
            update_verdict(timeline, index - 1);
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
        update_thread(source->timeline, source, sweep->now);
}

void sweep_end(struct sweep *sweep)
{
    free(sweep->heap);
}
