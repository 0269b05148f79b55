/*
 * Notices a few times at the start or the end of a trace that lie far from all the others. They may be real,
 * as after one long call, so nothing is changed.
 */
#ifndef TOPAJE_FAR_TIMES_H
#define TOPAJE_FAR_TIMES_H

#include "common/base/diagnostics.h"
#include "common/model/event.h"

enum {
    OUTER_TIMES = 8
};

/* Starts zeroed. */
struct far_times {
    /* Distinct times, from the outermost inward. The earliest are negated, so that both lists descend. */
    struct outer_times {
        int64_t times[OUTER_TIMES];
        size_t count;
    } earliest, latest;
};

/* Takes each batch of the merge. */
void far_times_note(struct far_times *far, const struct events *batch);
/* Once the whole trace has been noted. */
void far_times_report(const struct far_times *far, struct diagnostics *diagnostics);

#endif
