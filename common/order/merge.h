/* All streams as one, by (time, stream). An event that steps back keeps its place in its stream. */
#ifndef TOPAJE_MERGE_H
#define TOPAJE_MERGE_H

#include "common/order/source.h"

struct merge;

struct merge *merge_open(struct source *source);
/* Replaces the batch with the next events. False if there are no more after these. */
bool merge_next(struct merge *merge, struct events *batch);
/* The time that the merge has reached. */
int64_t merge_time(const struct merge *merge);
/* If the source is being indexed: how many events of the stream's last batch are not merged yet. */
size_t merge_at_hand(const struct merge *merge, uint32_t stream);
/* An event that steps back waits behind later ones. If any at hand is no later than `time`: the time that the
 * merge must pass to give it. Else -1. */
int64_t merge_hides_until(struct merge *merge, int64_t time);
/* Instead of going on: replaces the batch with what has been read of one more stream. False at the end. */
bool merge_leftover(struct merge *merge, struct events *batch);
void merge_close(struct merge *merge);

#endif
