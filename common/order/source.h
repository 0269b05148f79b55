/* A reader's streams, each in order, in nanoseconds since the trace's first record. */
#ifndef TOPAJE_SOURCE_H
#define TOPAJE_SOURCE_H

#include "common/model/reader.h"
#include "common/order/batch_sort.h"
#include "common/order/order.h"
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
    bool being_indexed; /* The streams are to be saved while a merge holds batches of them. */
    bool measuring;     /* Only the span is wanted: ordered streams yield nothing. */

    int64_t shift;        /* What is added to a corrected time. */
    int64_t zero;         /* Where the trace's tick 0 lies. */
    int64_t first, last;  /* The span. `last` is right if measuring, or if no stream is ordered. */
    struct survey survey; /* Before the shift. Of an ordered stream, it has seen the first batch. */
    int64_t step_back;    /* How much earlier than the one before an event of an unordered stream may be. */
    int64_t floor;        /* The time that the merge had reached, if the streams were loaded. */
    uint64_t events;      /* Read so far. */

    struct source_stream *streams;
    struct read_ahead *ahead; /* Or NULL. */
    size_t want;
    struct ticks ticks;
    struct batch_sorter batch_sorter;
    bool strayed;
};

/* Reads the first batch of each stream. */
void source_peek(struct source *source);
/* Then reads all of the streams that are not ordered. Or it loads what source_snapshot_survey() saved, if
 * that is `known`; each order then has to borrow its late events, and the streams have to be loaded. */
void source_survey(struct source *source, struct snapshot *known);
/* Both, with nothing known. */
void source_start(struct source *source);
/* Replaces the batch with the stream's next events, at least one. False at the end, or once refused. */
bool source_next(struct source *source, uint32_t stream, struct events *batch);
/* The earliest time in the batch that source_next() will give, or INT64_MAX. */
int64_t source_earliest_ahead(struct source *source, uint32_t stream);
void source_free(struct source *source);

void source_snapshot_survey(struct source *source, struct snapshot *snapshot);
/* NULL for an ordered stream. */
struct order *source_order(const struct source *source, uint32_t stream);
/* How many events these streams have given. A loaded stream counts those that were merged. */
uint64_t source_given(const struct source *source, size_t first, size_t streams);
/* `at_hand` events of the stream's last batch are not merged yet. Once it is loaded, they come first. */
void source_save_stream(struct source *source, uint32_t stream, size_t at_hand, struct snapshot *snapshot);
/* For a source that will be loaded more than once. Call it before anything is read. */
void source_keep_start(struct source *source);
void source_load_stream(struct source *source, uint32_t stream, struct snapshot *snapshot);

#endif
