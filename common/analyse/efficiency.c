/* The POP efficiencies. */
#include "common/analyse/analyser.h"
#include "common/analyse/history.h"

struct run {
    int64_t start, end;
    int64_t kept_end,
        ideal_end; /* The latest, with calls that take no time, and with those that only wait. */
    int64_t most_useful;
    __int128_t useful;
};

static struct run measure(struct analyser *analyser)
{
    struct run run = {.start = INT64_MAX};
    analyser->results.useful = times_by_rank(analyser);
    for (size_t i = 0; i < analyser->results.rank_count; i++) {
        const struct thread *thread = analyser->ranks[i].thread;
        int64_t start = clip(analyser, history_start(thread)), end = clip(analyser, history_end(thread));
        int64_t useful = history_has_activity(thread) ? thread->useful : end - start - thread->in_calls;
        analyser->results.useful[i] = useful;
        run.start = MIN(run.start, start);
        run.end = MAX(run.end, end);
        run.kept_end = MAX(run.kept_end, end - thread->in_calls);
        run.ideal_end = MAX(run.ideal_end, end - thread->in_calls + thread->delay);
        run.most_useful = MAX(run.most_useful, useful);
        run.useful += useful;
    }
    return run;
}

void find_efficiencies(struct analyser *analyser, const char *no_replay)
{
    struct efficiency *figures = analyser->results.efficiencies;
    struct run run = measure(analyser);
    analyser->results.run_time = run.end - run.start;
    if (!run.most_useful || run.kept_end <= run.start) {
        for (size_t i = 0; i < EFFICIENCY_KINDS; i++)
            figures[i].absent = "no rank does any useful work in this span of time";
        return;
    }
    double balance = (double)run.useful / (double)analyser->results.rank_count / (double)run.most_useful;
    double communication = (double)run.most_useful / (double)(run.end - run.start);
    double serialisation = (double)(run.kept_end - run.start) / (double)(run.ideal_end - run.start);
    figures[EFFICIENCY_PARALLEL].value = balance * communication;
    figures[EFFICIENCY_LOAD_BALANCE].value = balance;
    figures[EFFICIENCY_COMMUNICATION].value = communication;
    figures[EFFICIENCY_SERIALISATION] = (struct efficiency){no_replay, no_replay ? 0 : serialisation};
    figures[EFFICIENCY_TRANSFER] =
        (struct efficiency){no_replay, no_replay ? 0 : communication / serialisation};
}
