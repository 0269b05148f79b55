#include "common/baseline/gate.h"

#include "common/figures/comparison.h"

struct judge {
    const struct settings *settings;
    const struct comparison *comparison;
    verdict_taker *take;
    void *user;
    bool failed;
};

/* Takes the allocated line. */
static void say(struct judge *judge, bool failure, char *line)
{
    judge->take(judge->user, failure, line);
    judge->failed |= failure;
    free(line);
}

static void judge_time(struct judge *judge, bool outlasts_to)
{
    const struct percentage *limit = &judge->settings->fail_above;
    int64_t before = judge->comparison->before->time, after = judge->comparison->after->time;
    bool exceeded =
        limit->text && (__int128_t)(after - before) * PERCENTAGE_WHOLE > (__int128_t)before * limit->parts;
    if (limit->text && outlasts_to && !exceeded)
        say(judge, true,
            mem_printf("the run goes on past the end of the window, so its time is not known, which fails "
                       "--fail-above; give --to as a percentage"));
    else
        say(judge, exceeded,
            mem_printf("the run takes %s s and the baseline %s s (%s)%s%s", figure_seconds(after, 9).text,
                       figure_seconds(before, 9).text, figure_change((uint64_t)before, (uint64_t)after).text,
                       exceeded ? ", which fails --fail-above " : "", exceeded ? limit->text : ""));
}

static void tell_unknown_time(struct judge *judge, const char *whose, const char *reason)
{
    const char *gate = judge->settings->fail_above.text ? "--fail-above" : NULL;
    if (reason)
        say(judge, gate,
            mem_printf("the %s time is not known%s%s: %s", whose, gate ? ", which fails " : "",
                       gate ? gate : "", reason));
}

bool gate_passes(const struct gathered_run *run, const struct run_totals *baseline,
                 const struct settings *settings, verdict_taker *take, void *user)
{
    struct comparison *comparison = comparison_open(baseline, &run->totals);
    struct judge judge = {settings, comparison, take, .user = user};
    const char *unknown = run->gathered ? comparison->after_unknown : "the trace is empty";
    tell_unknown_time(&judge, "run's", unknown);
    tell_unknown_time(&judge, "baseline's", comparison->before_unknown);
    if (!unknown && !comparison->before_unknown)
        judge_time(&judge, run->outlasts_to);
    comparison_close(comparison);
    return !judge.failed;
}
