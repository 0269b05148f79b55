#include "common/run/choose_window.h"

/* `open` is the time of an edge that leaves the window open on that side. */
static int64_t time_of(struct moment moment, const struct source *source, int64_t last, int64_t open)
{
    if (moment.unit == MOMENT_TIME || moment.unit == MOMENT_OWN_UNIT)
        return moment_nanoseconds(moment, source->reading->defs->time_unit);
    if (moment.unit == MOMENT_TICKS)
        return (int64_t)MAX(
            MIN((__int128_t)ticks_since_zero(&source->ticks, moment.amount) + source->zero, (int64_t)1 << 62),
            0);
    if (moment.unit == MOMENT_UNSET || moment.amount == (open < 0 ? 0 : moment.whole))
        return open;
    return source->first + (int64_t)((__int128_t)(last - source->first) * moment.amount / moment.whole);
}

int64_t time_to_read_until(const struct settings *settings, int64_t to)
{
    return to > INT64_MAX - settings->min_duration ? INT64_MAX : to + settings->min_duration;
}

struct time_window choose_window(const struct job *job, const struct source *source, int64_t last)
{
    const struct settings *settings = job->settings;
    last = last < 0 ? source->last : last;
    struct time_window window = {time_of(settings->from, source, last, INT64_MIN),
                                 time_of(settings->to, source, last, INT64_MAX),
                                 .before_to = settings->before_to};
    window.rebase = settings->rebase ? MAX(window.from, source->first) : 0;
    if (window.rebase)
        window.from = window.rebase;
    if (window.from > window.to)
        diagnostics_usage(job->files->diagnostics, "the window ends at %.9f s, before its start at %.9f s",
                          (double)window.to / 1e9, (double)window.from / 1e9);
    return window;
}
