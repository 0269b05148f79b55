/* How far the records of a .prv file reach, to be held against the end that its header announces. */
#ifndef TOPAJE_PARAVER_EXTENT_H
#define TOPAJE_PARAVER_EXTENT_H

#include "common/base/diagnostics.h"
#include "common/model/event.h"

enum {
    LATEST_TIMES = 5 /* One more than the number of wild times that can be told from the rest. */
};

/* In ticks. Starts zeroed. */
struct extent {
    int64_t announced;            /* 0 if the header tells no end. */
    int64_t latest[LATEST_TIMES]; /* Different times, the latest first. */
    int64_t threshold;            /* Slightly past the last of those. An earlier time is not worth noting. */
    bool whole;                   /* All records have been noted. */
};

void extent_add(struct extent *extent, int64_t time);
void extent_note_events(struct extent *extent, const struct event *events, size_t count);
/* Reports a file that stops long before its announced end, or has a few times far past all others. */
void extent_report(const struct extent *extent, struct diagnostics *diagnostics);

static inline void extent_note(struct extent *extent, int64_t time)
{
    if (UNLIKELY(time > extent->threshold))
        extent_add(extent, time);
}

#endif
