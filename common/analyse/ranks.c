/* Which processes are ranks, and which thread stands for each. */
#include "common/analyse/analyser.h"

/* Within a process, the thread that stands for it comes first. */
static int compare_threads(const void *left, const void *right, void *defs)
{
    const struct thread *a = *(struct thread *const *)left, *b = *(struct thread *const *)right;
    const struct process *of_a = process_at(defs, a->process), *of_b = process_at(defs, b->process);
    const int order[] = {COMPARE(of_a->application, of_b->application), COMPARE(of_a->rank, of_b->rank),
                         COMPARE(a->on_gpu, b->on_gpu), compare_for_main_thread(a->standing, b->standing)};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (order[i])
            return order[i];
    return COMPARE(a->timeline, b->timeline);
}

/* A gap in the numbers, or a process that only the messages of others name. */
static bool ranks_missing(const struct analyser *analyser)
{
    const struct defs *defs = analyser->context->defs;
    const struct analysis *results = &analyser->results;
    const struct process *before = NULL;
    for (size_t i = 0; i < results->rank_count; i++) {
        const struct process *process = process_at(defs, results->processes[i]);
        if (process->rank != (before && before->application == process->application ? before->rank + 1 : 0))
            return true;
        before = process;
    }
    bool *has_track = mem_zeroed(defs->processes.count, sizeof *has_track), missing = false;
    for (uint32_t i = 0; i < defs->tracks.count; i++)
        if (track_at(defs, i)->process != NONE)
            has_track[track_at(defs, i)->process] = true;
    for (uint32_t i = 0; i < defs->processes.count; i++)
        missing |= !has_track[i];
    free(has_track);
    return missing;
}

/* Takes the threads of one process. Without MPI, every process that has a timeline is a rank. */
static bool is_rank(struct analyser *analyser, struct thread *const *threads, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (threads[i]->standing.calls)
            return true;
    return !analyser->results.calls_mpi ||
           (history_has_activity(&threads[0]->history) &&
            instances_in_mpi_application(&analyser->instances, threads[0]->process));
}

bool list_ranks(struct analyser *analyser)
{
    struct analysis *results = &analyser->results;
    size_t count = analyser->threads.count;
    struct thread **sorted = analyser->sorted_threads =
        arena_zeroed(&analyser->arena, count * sizeof(struct thread *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = analyser->threads.items[i];
    qsort_r(sorted, count, sizeof(struct thread *), compare_threads, analyser->context->defs);
    analyser->main_threads = arena_zeroed(&analyser->arena, count * sizeof(struct thread *));
    results->processes = arena_zeroed(&analyser->arena, count * sizeof *results->processes);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end]->process == sorted[first]->process)
            end++;
        if (!is_rank(analyser, sorted + first, end - first))
            continue;
        for (size_t i = first; i < end; i++)
            sorted[i]->rank = (uint32_t)results->rank_count;
        analyser->main_threads[results->rank_count] = sorted[first];
        results->processes[results->rank_count++] = sorted[first]->process;
    }
    return ranks_missing(analyser);
}

struct stretch span_of_ranks(const struct analyser *analyser)
{
    struct stretch span = {INT64_MAX, 0};
    for (size_t rank = 0; rank < analyser->results.rank_count; rank++) {
        span.from = MIN(span.from, history_start(&analyser->main_threads[rank]->history));
        span.to = MAX(span.to, history_end(&analyser->main_threads[rank]->history));
    }
    return span;
}
