/*
 * Spares a long file that is in order its first reading. Only its head, its tail and a few places between are
 * read, on the guess that the rest would teach nothing: no event there is late, and none is the first of its
 * track or its type. The conversion then holds every event to that guess, and refuses the run if it is wrong.
 */
#ifndef TOPAJE_SAMPLING_H
#define TOPAJE_SAMPLING_H

#include "common/order/source_stream.h"

/* Whether the first reading has got so far that it may leave the rest to sampling_skip_to_tail(). */
bool sampling_has_head(const struct source_stream *stream);
/* Sets the source's `guess`, unless the head gives no hope. Leaves the stream where the first reading goes
 * on. */
void sampling_skip_to_tail(struct source_stream *stream, struct events *scratch);
/* For each batch that is read once there is a guess, and at the end. */
void sampling_check(const struct source_stream *stream, const struct events *batch);
void sampling_free(struct guess *guess);

#endif
