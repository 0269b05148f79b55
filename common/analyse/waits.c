/* Adds up the waits that the threads' journals hold. */
#include "common/analyse/findings.h"
#include "common/analyse/history.h"

struct sums {
    __int128_t *by_call[WAIT_KINDS], *by_caller[WAIT_KINDS];
    struct findings findings;
};

static void add_up_thread(struct analyser *analyser, struct thread *thread, struct sums *sums)
{
    struct journal_file *file = &analyser->file;
    history_rewind(file, thread);
    journal_rewind(file, &thread->waits);
    for (const struct wait *entry; (entry = journal_take(file, &thread->waits, sizeof *entry));) {
        struct wait wait = *entry;
        struct waits *waits = &analyser->results.waits[wait.kind];
        int64_t time = clip(analyser, wait.start + wait.length) - clip(analyser, wait.start);
        if (!time || waits->absent)
            continue;
        if (wait.caller == NONE && thread->layers[LAYER_CALLS].claimed)
            wait.caller = history_function_before(file, thread, wait.enter + 1);
        const struct thread *cause = threads_find(&analyser->threads, wait.cause);
        waits->time += time;
        waits->count++;
        waits->by_rank[thread->rank] += time;
        waits->by_cause[cause->rank] += time;
        sums->by_call[wait.kind][wait.call + 1] += time;
        sums->by_caller[wait.kind][(uint32_t)(wait.caller + 1)] += time;
        findings_add(&sums->findings, thread, cause, &wait, time);
    }
}

void add_up_waits(struct analyser *analyser)
{
    struct waits *waits = analyser->results.waits;
    struct sums sums = {.findings.analyser = analyser};
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        sums.by_call[kind] = times_by_value(analyser);
        sums.by_caller[kind] = times_by_value(analyser);
        if (!waits[kind].absent) {
            waits[kind].by_rank = times_by_rank(analyser);
            waits[kind].by_cause = times_by_rank(analyser);
        }
    }
    for (size_t i = 0; i < analyser->threads.count; i++)
        add_up_thread(analyser, analyser->threads.items[i], &sums);
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        waits[kind].by_call = times_sorted(analyser, sums.by_call[kind]);
        waits[kind].by_caller = times_sorted(analyser, sums.by_caller[kind]);
    }
    findings_finish(&sums.findings);
}
