/* A reader's streams, each in order, in nanoseconds since the trace's first record. */
#ifndef TOPAJE_SOURCE_H
#define TOPAJE_SOURCE_H

#include "common/model/reader.h"
#include "common/order/parking.h"
#include "common/order/survey.h"
#include "common/order/ticks.h"

struct progress {
    void (*show)(void *user, uint64_t events); /* Or NULL. Called now and then, on the reader's thread. */
    void *user;
};

/* A change to the times of each batch, before it is put in order. */
struct retiming {
    void (*apply)(const void *user, const struct defs *defs, struct events *batch); /* Or NULL. */
    const void *user;
};

/* The caller sets the first group of fields, and leaves the rest zero. */
struct source {
    const struct format *format;
    void *reader;
    struct reading *reading;
    const struct ranges *ranks; /* Streams of other processes yield nothing. Or NULL. */
    struct retiming retiming;
    struct progress progress;
    int64_t needed; /* If not 0: no event is needed that is later than this after the first. */
    bool measuring; /* Only the span is wanted: ordered streams yield nothing. */

    int64_t shift;        /* What is added to a corrected time. */
    int64_t zero;         /* Where the trace's tick 0 lies. */
    int64_t first, last;  /* The span. `last` is right if measuring, or if no stream is ordered. */
    struct survey survey; /* Before the shift. Of an ordered stream, it has seen the first batch. */
    uint64_t events;      /* Read so far. */

    struct source_stream *streams;
    size_t want, open;
    struct ticks ticks;
    struct parking parking;
    bool strayed;
};

/* Reads the first batch of each stream, and all of those that are not ordered. */
void source_start(struct source *source);
/* Replaces the batch with the stream's next events, at least one. False at the end, or once refused. */
bool source_next(struct source *source, uint32_t stream, struct events *batch);
void source_free(struct source *source);

#endif
