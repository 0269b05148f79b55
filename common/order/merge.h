/* All streams as one, by (time, stream). An event that steps back keeps its place in its stream. */
#ifndef TOPAJE_MERGE_H
#define TOPAJE_MERGE_H

#include "common/order/source.h"

struct merge;

/* If `threaded`, a source that is slow to decode may be read by a thread of its own, until the merge
 * closes. */
struct merge *merge_open(struct source *source, bool threaded);
bool merge_reads_ahead(const struct merge *merge);
/* Replaces the batch with the next events. False if there are no more after these. */
bool merge_next(struct merge *merge, struct events *batch);
/* The time that the merge has reached. */
int64_t merge_time(const struct merge *merge);
/* Ends the thread that reads ahead, if there is one. Only merge_leftover() and merge_close() may follow. */
void merge_stop_reading(struct merge *merge);
/* Instead of going on: replaces the batch with what has been read of one more stream. False at the end. */
bool merge_leftover(struct merge *merge, struct events *batch);
void merge_close(struct merge *merge);

#endif
