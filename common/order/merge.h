/* All streams as one, by (time, stream). An event that steps back keeps its place in its stream. */
#ifndef TOPAJE_MERGE_H
#define TOPAJE_MERGE_H

#include "common/order/source.h"

struct merge;

/* If `may_read_ahead`, a source that is slow to decode is read by a thread of its own. */
struct merge *merge_open(struct source *source, bool may_read_ahead);
bool merge_reads_ahead(const struct merge *merge);
/* Replaces the batch with the next events. False if there are no more after these. */
bool merge_next(struct merge *merge, struct events *batch);
/* The time that the merge has reached. */
int64_t merge_time(const struct merge *merge);
/* If the source is marking: how many events of the stream's last batch are not merged yet. */
size_t merge_at_hand(const struct merge *merge, uint32_t stream);
/* An event that steps back waits behind later ones. If any at hand is no later than `time`: the time that the
 * merge must pass to give it. Else -1. Not for a merge that reads ahead. */
int64_t merge_hides_until(struct merge *merge, int64_t time);
/* Ends the thread that reads ahead, if there is one. Only merge_leftover() and merge_close() may follow. */
void merge_stop_reading(struct merge *merge);
/* Instead of going on: replaces the batch with what has been read of one more stream. False at the end. */
bool merge_leftover(struct merge *merge, struct events *batch);
void merge_close(struct merge *merge);

#endif
