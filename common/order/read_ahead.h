/*
 * The seam between decoding and merging. A merge needs a stream's next batch when it has taken the latest
 * event of the last, so the order of its needs is known, and a thread can read the batches ahead in that
 * order.
 */
#ifndef TOPAJE_READ_AHEAD_H
#define TOPAJE_READ_AHEAD_H

#include "common/order/source.h"

struct read_ahead;

struct read_ahead *read_ahead_open(struct source *source);
/* source_next(), for a merge that starts with each stream in turn and then asks only as it runs out. */
bool read_ahead_next(struct read_ahead *ahead, struct events *batch);
void read_ahead_close(struct read_ahead *ahead);

#endif
