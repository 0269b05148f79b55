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
    struct event last;   /* Its last record, if only the span is wanted. */
    struct wild_times wild;
    struct order *order;
    uint64_t given;         /* How many events the merge has got. */
    struct snapshot before; /* For an index: the stream as it was before its last batch. */
    uint64_t given_before;
};

/* Replaces the batch with the stream's next events, at least one, in the trace's ticks. False at the end. */
bool source_stream_read_ticks(struct source_stream *stream, struct events *batch);
/* Converts the times of such a batch, and applies the retiming. */
void source_to_nanoseconds(struct source *source, struct events *batch);
/* Does both, for a struct source_stream. */
bool source_stream_fetch(void *stream, struct events *batch);
/* Makes `first` hold the next batch. False at the end. */
bool source_stream_read_ahead(struct source_stream *stream);
/* Saves the stream in its own `before`. */
void source_stream_remember(struct source_stream *stream);
/* Once each stream has its first batch, and before the origin is taken from them. */
void source_mend_origin(struct source *source);

#endif
