/*
 * Goes through the logs of some timelines together, from the end of the trace back to its start. That is the
 * direction in which journals are read, and it meets the end of a wait, which shows its cause, first.
 */
#ifndef TOPAJE_SWEEP_H
#define TOPAJE_SWEEP_H

#include "common/account/timelines.h"

struct sweep {
    struct journal_file *file;
    struct pending_change {
        int64_t time;
        struct source *source;
    } * heap; /* The latest comes first. */
    size_t count;
    int64_t now;
};

/* All the timelines start idle. Each has in `doing` what it does just before `now`. */
struct sweep sweep_start(struct journal_file *file, struct timeline *first, const struct timeline *end);

/* While `count` is not 0: nothing changes from this time until `now`, and then this timeline does. */
static inline int64_t sweep_next_time(const struct sweep *sweep)
{
    return MIN(sweep->heap->time, sweep->now);
}

static inline struct timeline *sweep_next_timeline(const struct sweep *sweep)
{
    return sweep->heap->source->timeline;
}

/* Goes back to that time, and makes the change. */
void sweep_step(struct sweep *sweep);
void sweep_end(struct sweep *sweep);

#endif
