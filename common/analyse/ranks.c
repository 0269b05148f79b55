/* Which processes are ranks, and which thread stands for each. */
#include "common/analyse/analyser.h"
#include "common/analyse/history.h"

/* Within a process, the thread that stands for it comes first. */
static int compare_threads(const void *left, const void *right, void *defs)
{
    const struct thread *a = *(struct thread *const *)left, *b = *(struct thread *const *)right;
    const struct process *of_a = process_at(defs, a->process), *of_b = process_at(defs, b->process);
    const int order[] = {COMPARE(of_a->application, of_b->application), COMPARE(of_a->rank, of_b->rank),
                         COMPARE(b->initializes, a->initializes), COMPARE(b->call_count, a->call_count),
                         COMPARE(track_at(defs, a->timeline)->number, track_at(defs, b->timeline)->number)};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (order[i])
            return order[i];
    return 0;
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

bool list_ranks(struct analyser *analyser)
{
    struct threads *threads = &analyser->threads;
    struct analysis *results = &analyser->results;
    qsort_r(threads->items, threads->count, sizeof(struct thread *), compare_threads,
            analyser->context->defs);
    analyser->ranks = arena_zeroed(&analyser->arena, threads->count * sizeof *analyser->ranks);
    results->processes = arena_zeroed(&analyser->arena, threads->count * sizeof *results->processes);
    for (size_t i = 0; i < threads->count; i++) {
        struct thread *thread = threads->items[i];
        if (i && thread->process == threads->items[i - 1]->process) {
            thread->rank = threads->items[i - 1]->rank;
        } else if (thread->call_count ||
                   (history_has_activity(thread) &&
                    instances_in_mpi_application(&analyser->instances, thread->process))) {
            thread->rank = (uint32_t)results->rank_count++;
            analyser->ranks[thread->rank].thread = thread;
            results->processes[thread->rank] = thread->process;
        }
    }
    return ranks_missing(analyser);
}
