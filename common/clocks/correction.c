#include "common/clocks/correction.h"

#include <math.h>

int64_t clock_line_apply(struct clock_line line, int64_t time)
{
    const int64_t farthest = (int64_t)1 << LIMIT_TIME_BITS;
    int64_t corrected = time + line.offset + llround(line.drift * (double)time);
    return MAX(MIN(corrected, farthest), -farthest);
}

int64_t correction_moved(const struct correction *correction, uint32_t timeline, int64_t time)
{
    if (timeline >= correction->timeline_capacity)
        return time;
    const struct moves *moves = &correction->timelines[timeline];
    size_t low = 0;
    for (size_t high = moves->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (moves->items[middle].from <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? MAX(time, moves->items[low - 1].to) : time;
}

int64_t correction_add_move(struct correction *correction, uint32_t timeline, struct move move)
{
    GROW_TO(correction->timelines, correction->timeline_capacity, timeline);
    struct moves *moves = &correction->timelines[timeline];
    for (; moves->count && moves->items[moves->count - 1].to >= move.from; moves->count--) {
        move.from = MIN(move.from, moves->items[moves->count - 1].from);
        move.to = MAX(move.to, moves->items[moves->count - 1].to);
    }
    GROW_TO(moves->items, moves->capacity, moves->count);
    moves->items[moves->count++] = move;
    return move.from;
}

static int64_t corrected(const struct correction *correction, const struct defs *defs, uint32_t id,
                         int64_t time)
{
    const struct track *track = track_at(defs, id);
    if (track->kind == TRACK_NODE)
        return track->owner < correction->node_count ? clock_line_apply(correction->nodes[track->owner], time)
                                                     : time;
    if (track->process < correction->process_count)
        time = clock_line_apply(correction->processes[track->process], time);
    return correction_moved(correction, track->owner, time);
}

void correction_apply(const void *correction, const struct defs *defs, struct events *batch)
{
    for (struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        if (event->kind == EVENT_LINK) {
            link_set_times(event, corrected(correction, defs, event->track, link_start(event)),
                           corrected(correction, defs, event->link.to, link_end(event)));
            continue;
        }
        int64_t time = corrected(correction, defs, event->track, event->time);
        if (event->kind == EVENT_INTERVAL)
            event->interval.duration = MAX(
                corrected(correction, defs, event->track, event->time + event->interval.duration) - time, 0);
        event->time = time;
    }
}

struct clamp {
    struct stage stage;
    const struct defs *defs;
};

static void end_messages_after_start(struct stage *stage, struct events *batch)
{
    const struct defs *defs = ((struct clamp *)stage)->defs;
    for (struct event *event = batch->items, *end = event + batch->count; event < end; event++)
        if (event->kind == EVENT_LINK && event->link.duration < 0 && link_is_message(defs, event))
            event->link.duration = 0;
    stage_hand_on(stage, batch);
}

static void close_clamp(struct stage *stage)
{
    free(stage);
}

struct stage *correction_open_stage(const struct defs *defs)
{
    struct clamp *clamp = mem_zeroed(1, sizeof *clamp);
    *clamp = (struct clamp){{.take = end_messages_after_start, .close = close_clamp}, defs};
    return &clamp->stage;
}

void correction_free(struct correction *correction)
{
    for (size_t i = 0; i < correction->timeline_capacity; i++)
        free(correction->timelines[i].items);
    free(correction->timelines);
    free(correction->processes);
    free(correction->nodes);
}
