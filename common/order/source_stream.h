/* The insides of a source, shared by its files. */
#ifndef TOPAJE_SOURCE_STREAM_H
#define TOPAJE_SOURCE_STREAM_H

#include "common/order/source.h"
#include "common/order/wild_times.h"

struct source_stream {
    struct source *source;
    uint32_t index;
    bool started, ended, skipped, skimming;
    struct events first; /* Read ahead, and not yet shifted. Until the survey, in ticks. */
    struct event last;   /* When measuring. */
    struct wild_times wild;
    struct order *order;
    uint64_t given;         /* How many events the merge has got. */
    struct snapshot before; /* When marking: the stream as it was before its last batch. */
    uint64_t given_before;
};

/* Replaces the batch with what the reader gives next, which may be nothing. */
void source_stream_decode(struct source_stream *stream, struct events *batch);
/* Makes `first` hold the next batch. False at the end. */
bool source_stream_read_ahead(struct source_stream *stream);
/* Fills `before`. */
void source_stream_mark(struct source_stream *stream);
/* Takes a batch that was just read, in ticks, and may read a little more into it. */
void source_stream_mend_times(struct source_stream *stream, struct events *batch);
/* Once each stream has its first batch, and before the origin is taken from them. */
void source_mend_origin(struct source *source);

#endif
