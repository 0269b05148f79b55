#include "paraver2paje/extent.h"

#include <string.h>

static const struct flaw_kind flaw_stops_early = {
    .what = "traces whose records stop long before the end in their header",
    .advice = "was the file cut short? The rest of the run is missing",
    .hides_run_time = true};
static const struct flaw_kind flaw_far_time = {
    .what = "times far past the end in the header, and past all other records",
    .advice = "they seem damaged. They are kept, and stretch the run; --to leaves them out",
    .hides_run_time = true};

/* How many times later than the rest a wild time is. Some headers are wrong, so one that the rest does not
 * bear out counts for little. */
enum {
    WILD_IF_HEADER_FITS = 2,
    WILD_OTHERWISE = 16
};

void extent_add(struct extent *extent, int64_t time)
{
    size_t at = 0;
    while (time < extent->latest[at])
        at++;
    if (time == extent->latest[at])
        return;
    memmove(&extent->latest[at + 1], &extent->latest[at], (LATEST_TIMES - 1 - at) * sizeof time);
    extent->latest[at] = time;
    extent->threshold = extent->latest[LATEST_TIMES - 1] + extent->latest[LATEST_TIMES - 1] / 256;
}

void extent_note_events(struct extent *extent, const struct event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct event *event = &events[i];
        extent_note(extent, event->time);
        if (event->kind == EVENT_INTERVAL)
            extent_note(extent, event->time + event->interval.duration);
    }
}

static bool falls_short(int64_t time, int64_t announced)
{
    return time < announced - announced / 10;
}

static size_t count_wild_times(const struct extent *extent)
{
    for (size_t wild = LATEST_TIMES - 1; wild; wild--) {
        int64_t rest = extent->latest[wild], announced = extent->announced;
        bool fits = !falls_short(rest, announced) && !falls_short(announced, rest);
        if (rest &&
            extent->latest[wild - 1] / (fits ? WILD_IF_HEADER_FITS : WILD_OTHERWISE) > MAX(rest, announced))
            return wild;
    }
    return 0;
}

void extent_report(const struct extent *extent, struct diagnostics *diagnostics)
{
    if (!extent->announced)
        return;
    diagnostics_flaw(diagnostics, &flaw_stops_early, falls_short(extent->latest[0], extent->announced));
    diagnostics_flaw(diagnostics, &flaw_far_time, count_wild_times(extent));
}
