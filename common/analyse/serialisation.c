/* What the ideal run says of the ranks. The account of time builds the efficiencies on it. */
#include "common/analyse/analyser.h"
#include "common/analyse/times.h"

void find_serialisation(struct analyser *analyser, const char *no_replay)
{
    struct analysis *results = &analyser->results;
    int64_t first_start = INT64_MAX, most_useful = 0;
    int64_t kept_end = 0, ideal_end = 0; /* With calls that take no time, and with calls that only wait. */
    results->useful = times_zeroed(&analyser->arena, results->rank_count);
    for (size_t rank = 0; rank < results->rank_count; rank++) {
        const struct thread *thread = analyser->main_threads[rank];
        int64_t start = clip(analyser, history_start(&thread->history)),
                end = clip(analyser, history_end(&thread->history));
        int64_t useful =
            history_has_activity(&thread->history) ? thread->useful : end - start - thread->in_calls;
        results->useful[rank] = useful;
        most_useful = MAX(most_useful, useful);
        first_start = MIN(first_start, start);
        kept_end = MAX(kept_end, end - thread->in_calls);
        ideal_end = MAX(ideal_end, end - thread->in_calls + thread->ideal_delay);
    }
    if (!most_useful || kept_end <= first_start)
        no_replay = "no rank does any useful work in this span of time";
    results->serialisation = (struct efficiency){
        no_replay, no_replay ? 0 : (double)(kept_end - first_start) / (double)(ideal_end - first_start)};
}
