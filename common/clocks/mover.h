/*
 * Moves each receive that is still early to the time of its send, with whatever follows it on its timeline
 * until then. That may delay a send, whose receive then moves too.
 */
#ifndef TOPAJE_MOVER_H
#define TOPAJE_MOVER_H

#include "common/clocks/correction.h"

/* Starts zeroed, apart from `correction`. The owner frees `recent`. */
struct mover {
    struct correction *correction; /* Gets the moves. */
    uint64_t count;
    int64_t farthest;

    struct timeline_message {
        int64_t start, end;
        uint32_t from, to;
    } * recent;
    uint64_t seen, work;
};

/* Takes the messages in the order of their later ends. */
void mover_take(struct mover *mover, struct timeline_message message);

#endif
