/* The waits that cost most, in plain words. */
#ifndef TOPAJE_FINDINGS_H
#define TOPAJE_FINDINGS_H

#include "common/analyse/analyser.h"

/* Starts zeroed, apart from `analyser`. */
struct findings {
    struct analyser *analyser;
    struct map index;
    struct group *groups; /* Each may become a finding. */
    size_t count, capacity;
    struct own_wait *own_waits; /* By rank. */
};

/* Takes a wait that has `time` inside the window. All those of one rank come in a row. */
void findings_add(struct findings *findings, const struct thread *waiter, const struct thread *cause,
                  const struct wait *wait, int64_t time);
/* Puts the largest in the results, and releases the rest. */
void findings_finish(struct findings *findings);

#endif
