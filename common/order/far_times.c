#include "common/order/far_times.h"

#include <string.h>

enum {
    MOST_FAR_TIMES = 4,
    FAR_RATIO = 16,   /* The gap is so many times as long as the span of the other records. */
    FAR_SECONDS = 60, /* And it is at least so long. */
};

static const struct flaw_kind note_far_before = {
    .what = "times far before all the others",
    .advice = "they are kept, and stretch the run. If they are wrong, --from leaves them out",
    .harmless = true};
static const struct flaw_kind note_far_after = {
    .what = "times far after all the others",
    .advice = "they are kept, and stretch the run. If they are wrong, --to leaves them out",
    .harmless = true};

static void add_outer_time(struct outer_times *outer, int64_t time)
{
    size_t at = 0;
    while (at < outer->count && time < outer->times[at])
        at++;
    if (at == OUTER_TIMES || (at < outer->count && time == outer->times[at]))
        return;
    outer->count = MIN(outer->count + 1, OUTER_TIMES);
    memmove(&outer->times[at + 1], &outer->times[at], (outer->count - 1 - at) * sizeof time);
    outer->times[at] = time;
}

/* The merge gives events in about the order of time, so only the ends of a batch matter. */
void far_times_note(struct far_times *far, const struct events *batch)
{
    const struct event *events = batch->items;
    for (size_t i = 0; i < batch->count && far->earliest.count < OUTER_TIMES; i++)
        add_outer_time(&far->earliest, -events[i].time);
    for (size_t i = batch->count, distinct = 0; i-- && distinct < OUTER_TIMES;) {
        if (i && events[i].time == events[i - 1].time)
            continue;
        add_outer_time(&far->latest, events[i].time);
        distinct++;
    }
}

static size_t count_far_times(const struct outer_times *outer, const struct outer_times *opposite)
{
    for (size_t count = MOST_FAR_TIMES; count; count--) {
        int64_t gap = outer->times[count - 1] - outer->times[count];
        int64_t others = outer->times[count] + opposite->times[MOST_FAR_TIMES];
        if (gap / 1000000000 >= FAR_SECONDS && gap / FAR_RATIO > others)
            return count;
    }
    return 0;
}

void far_times_report(const struct far_times *far, struct diagnostics *diagnostics)
{
    /* Unless the two lists are apart, the others are too few to judge by. */
    if (far->latest.count < OUTER_TIMES ||
        far->latest.times[OUTER_TIMES - 1] <= -far->earliest.times[OUTER_TIMES - 1])
        return;
    diagnostics_flaw(diagnostics, &note_far_before, count_far_times(&far->earliest, &far->latest));
    diagnostics_flaw(diagnostics, &note_far_after, count_far_times(&far->latest, &far->earliest));
}
