/*
 * Finds the single timestamp that lies far from the records around it, and gives it the time of its
 * neighbour. Left alone, it would hold back all later states of its timeline, or move the trace's origin.
 */
#ifndef TOPAJE_WILD_TIMES_H
#define TOPAJE_WILD_TIMES_H

#include "common/model/defs.h"

extern const struct flaw_kind flaw_wild_time;

/* Of one stream, in ticks. Starts zeroed. */
struct wild_times {
    int64_t first, last; /* Of its records so far, once mended. */
    bool started;
    bool first_is_wild; /* Set by wild_times_check_origin(). It still holds once the stream is rewound. */
};

/* A stream's next events, in ticks. */
struct wild_batch {
    struct wild_times *stream;
    struct events *events;
    const struct defs *defs;
    bool by_track; /* The stream is only in order within each track. */
};

/* Whether all times are so close to the stream's last that none can be wild. This is all that most cost. */
bool wild_times_pass(const struct wild_batch *batch);
/* Whether the batch ends with a time that can only be judged by the records after it. */
bool wild_times_need_more(const struct wild_batch *batch);
/* Returns how many were mended. `ended` tells that no records follow. */
uint64_t wild_times_mend(const struct wild_batch *batch, bool ended);
/* Takes each stream's first batch. Returns the one whose first time is near 0 unlike all others, or NULL. */
const struct wild_batch *wild_times_check_origin(const struct wild_batch *batches, size_t count);

#endif
