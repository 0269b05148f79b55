#include "common/baseline/gate.h"

#include <inttypes.h>

#include "common/baseline/baseline.h"
#include "common/baseline/differences.h"

struct judge {
    const struct settings *settings;
    const struct comparison *comparison;
    char *baseline; /* "the baseline", and its name if there are several. */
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
            mem_printf("the run takes %s s and %s %s s (%s)%s%s", show_seconds(after, 9).text,
                       judge->baseline, show_seconds(before, 9).text,
                       show_change((uint64_t)before, (uint64_t)after).text,
                       exceeded ? ", which fails --fail-above " : "", exceeded ? limit->text : ""));
}

static void judge_structure(struct judge *judge, const struct gathered_run *baseline,
                            const struct gathered_run *run)
{
    struct differences differences = differences_of(baseline, run, judge->comparison, judge->settings);
    if (differences.count)
        say(judge, true,
            mem_printf("the run differs from %s in %" PRIu64 " %s, which fails --fail-on-change:",
                       judge->baseline, differences.count, differences.count == 1 ? "way" : "ways"));
    else
        say(judge, false, mem_printf("the run differs from %s in nothing but time", judge->baseline));
    for (size_t i = 0; i < differences.listed_count; i++)
        say(judge, true, mem_printf("  %s", differences.listed[i].text));
    if (differences.count > differences.listed_count)
        say(judge, true,
            mem_printf("  and %" PRIu64 " more, none of them larger",
                       differences.count - differences.listed_count));
    differences_free(&differences);
}

static void tell_unknown_time(struct judge *judge, const char *whose, const char *reason)
{
    const struct settings *settings = judge->settings;
    const char *fails = settings->fail_above.text  ? ", which fails --fail-above"
                        : settings->fail_on_change ? ", which fails --fail-on-change"
                                                   : "";
    if (reason)
        say(judge, settings_have_gate(settings),
            mem_printf("%s's time is not known%s: %s", whose, fails, reason));
}

bool gate_passes(const struct gathered_run *run, const struct gathered_run *baseline,
                 const struct settings *settings, verdict_taker *take, void *user)
{
    struct comparison *comparison = comparison_open(&baseline->totals, &run->totals);
    struct judge judge = {settings, comparison,
                          baseline_title(settings, "the baseline", baseline->totals.name), take,
                          .user = user};
    const char *unknown = run->gathered ? comparison->after_unknown : "the trace is empty";
    tell_unknown_time(&judge, "the run", unknown);
    tell_unknown_time(&judge, judge.baseline, comparison->before_unknown);
    if (!unknown && !comparison->before_unknown) {
        judge_time(&judge, run->outlasts_to);
        if (settings->fail_on_change)
            judge_structure(&judge, baseline, run);
    }
    free(judge.baseline);
    comparison_close(comparison);
    return !judge.failed;
}
