/*
 * Moves each receive that is still early to the time of its send, with whatever follows it on its timeline
 * until then. That may delay a send, whose receive then moves too.
 */
#ifndef TOPAJE_EARLY_H
#define TOPAJE_EARLY_H

#include "common/clocks/correction.h"

/* Starts zeroed. */
struct early {
    struct correction moves; /* No lines. */
    uint64_t count;
    int64_t farthest;

    struct recent {
        int64_t start, end;
        uint32_t from, to;
    } * recent;
    uint64_t seen, work;
};

/* Takes the messages in the order of their later ends. */
void early_take(struct early *early, struct recent message);
void early_free(struct early *early);

#endif
