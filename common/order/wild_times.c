#include "common/order/wild_times.h"

#include <math.h>

enum {
    FOLLOWERS = 4, /* A time is judged by so many events after it, and by the one before. */
    RATIO = 16,    /* It is wild only if it is so many times farther from them than they are apart. */
    NEAR_ZERO = 1024,
};

/* In seconds: the least jump that is wild, by how harmless and how likely it is to be real. */
static const double least_jump = 0.1, least_for_origin = 600, least_for_sample = 1, year = 31557600;

const struct flaw_kind flaw_wild_time = {
    .what = "records whose time is far from those around them",
    .advice = "the timestamp seems damaged, so each such event takes the time of its neighbour"};

/* Consecutive events with one time, and the times around them. */
struct same_time {
    struct event *start, *end;
    size_t followers;
    int64_t low, high;
};

static double seconds(const struct wild_batch *batch, int64_t from, int64_t to)
{
    return ((double)to - (double)from) / batch->defs->ticks_per_second;
}

bool wild_times_pass(const struct wild_batch *batch)
{
    const struct event *items = batch->events->items;
    size_t count = batch->events->count;
    uint64_t base = (uint64_t)batch->stream->last, distances = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        distances |= (uint64_t)items[i].time - base;
    if (!batch->stream->started || (double)distances > least_jump * batch->defs->ticks_per_second)
        return !count;
    batch->stream->last = count ? items[count - 1].time : batch->stream->last;
    return true;
}

bool wild_times_need_more(const struct wild_batch *batch)
{
    const struct event *items = batch->events->items;
    size_t at = batch->events->count - 1;
    while (at && items[at - 1].time == items[at].time)
        at--;
    if (!at && !batch->stream->started)
        return true;
    return fabs(seconds(batch, at ? items[at - 1].time : batch->stream->last, items[at].time)) > least_jump;
}

static struct same_time run_at(const struct wild_batch *batch, struct event *start)
{
    const struct event *end = batch->events->items + batch->events->count;
    struct same_time run = {start, start, 0, INT64_MAX, INT64_MIN};
    while (run.end < end && run.end->time == start->time)
        run.end++;
    if (batch->stream->started)
        run.low = run.high = batch->stream->last;
    for (; run.followers < FOLLOWERS && run.end + run.followers < end; run.followers++) {
        run.low = MIN(run.low, run.end[run.followers].time);
        run.high = MAX(run.high, run.end[run.followers].time);
    }
    return run;
}

/* Whether a state of its track would be held back: only then is a small jump ahead worth mending. */
static bool holds_back_states(const struct wild_batch *batch, const struct same_time *run)
{
    const struct event *end = batch->events->items + batch->events->count;
    for (const struct event *event = run->start; event < run->end; event++) {
        if (event->kind == EVENT_TOUCH || event->kind > EVENT_TASK_END)
            continue;
        const struct event *next = run->end;
        while (batch->by_track && next < end && next->track != event->track)
            next++;
        return next < end && next->time < event->time;
    }
    return false;
}

static bool is_wild(const struct wild_batch *batch, const struct same_time *run, bool ended)
{
    const struct wild_times *stream = batch->stream;
    int64_t time = run->start->time;
    if (run->start->kind >= EVENT_INTERVAL || (!stream->started && !run->followers))
        return false;
    if (!stream->started && stream->first_is_wild)
        return true;
    double apart = seconds(batch, run->low, run->high), ahead = seconds(batch, run->high, time);
    if (time < run->low) /* A step back within the stream's span spoils nothing else. */
        return stream->started && time < stream->first &&
               ((time < 0 && stream->first >= 0) || (seconds(batch, time, stream->first) > least_jump &&
                                                     seconds(batch, time, run->low) > RATIO * apart));
    if (!run->followers) /* Farther still, it is out of range, which is reported as damage. */
        return ended && ahead > year && ahead * 1e9 < (double)(1ULL << LIMIT_TIME_BITS);
    if (ahead <= MAX(least_jump, RATIO * apart) || run->followers + stream->started < 2)
        return false;
    return ahead > least_for_sample || holds_back_states(batch, run);
}

uint64_t wild_times_mend(const struct wild_batch *batch, bool ended)
{
    struct wild_times *stream = batch->stream;
    uint64_t mended = 0, near = (uint64_t)(least_jump * batch->defs->ticks_per_second);
    for (struct event *event = batch->events->items, *end = event + batch->events->count; event < end;) {
        if (LIKELY(stream->started && (uint64_t)event->time - (uint64_t)stream->last <= near)) {
            stream->last = event++->time;
            continue;
        }
        struct same_time run = run_at(batch, event);
        if (is_wild(batch, &run, ended)) {
            int64_t time = stream->started ? stream->last : run.end->time;
            for (; event < run.end; event++)
                event->time = time;
            mended++;
        }
        stream->last = run.start->time;
        stream->first = stream->started ? MIN(stream->first, stream->last) : stream->last;
        stream->started = true;
        event = run.end;
    }
    return mended;
}

/* A trace may well start at 0 and then be silent. But its processes start together, and it lasts no year. */
const struct wild_batch *wild_times_check_origin(const struct wild_batch *batches, size_t count)
{
    const struct wild_batch *earliest = NULL;
    for (const struct wild_batch *batch = batches; batch < batches + count; batch++)
        if (batch->events->count && (!earliest || batch->events->items->time < earliest->events->items->time))
            earliest = batch;
    if (!earliest)
        return NULL;
    struct same_time run = run_at(earliest, earliest->events->items);
    uint32_t process = track_at(earliest->defs, run.start->track)->process;
    int64_t time = run.start->time, next = INT64_MAX;
    bool other_process = false;
    for (const struct wild_batch *batch = batches; batch < batches + count; batch++) {
        for (size_t i = 0; i < batch->events->count; i++) {
            const struct event *event = &batch->events->items[i];
            bool other = track_at(batch->defs, event->track)->process != process;
            other_process |= other;
            if (other || batch != earliest || event >= run.end)
                next = MIN(next, event->time);
        }
    }
    double gap = seconds(earliest, time, next);
    if (!run.followers || time >= next / NEAR_ZERO ||
        gap < (other_process || time < 0 ? least_for_origin : year))
        return NULL;
    *earliest->stream = (struct wild_times){.first_is_wild = true};
    return earliest;
}
