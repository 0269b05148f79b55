/* Which state a thread was in at each moment. It is written as the trace goes by, and read backwards after
 * its end. */
#ifndef TOPAJE_HISTORY_H
#define TOPAJE_HISTORY_H

#include "common/base/journal.h"
#include "common/model/event.h"

/* The tracks that say what a thread does. Where one has no state, the next one counts. */
enum layer {
    LAYER_TRACER, /* The tracer's flushes, if they are on a side track. */
    LAYER_CALLS,  /* The MPI calls, if they are on a side track. */
    LAYER_FUNCTIONS,
    LAYER_ACTIVITY,
    LAYERS,
};

/* From `time` on, the innermost state is `value`, which may be NONE. */
struct __attribute__((packed)) state_change {
    int64_t time;
    uint32_t value;
};

/* Starts zeroed, apart from `file`. */
struct history {
    struct journal_file *file;
    struct layer_log {
        struct journal changes;
        int64_t first, last;
    } layers[LAYERS];
    bool reading;
    int64_t read_to; /* The earliest time that was asked for since the journals were rewound. */
};

static inline void history_add(struct history *history, enum layer layer, struct state_change change)
{
    struct layer_log *log = &history->layers[layer];
    if (UNLIKELY(!log->changes.block))
        log->first = change.time;
    log->last = change.time;
    *(struct state_change *)journal_add(history->file, &log->changes, sizeof change) = change;
}

/* Whether the trace itself says when the thread works. */
bool history_has_activity(const struct history *history);
/* The start of the thread's first state, and the end of its last. Both are 0 if it has none. */
int64_t history_start(const struct history *history);
int64_t history_end(const struct history *history);

/* These are quick if no time is later than the one that was asked for before. */

/* Returns the state just before that time, with a time since when it has held: INT64_MIN if for ever. */
struct state_change history_state_before(struct history *history, int64_t time);
/* Returns the innermost function just before that time, or NONE. */
uint32_t history_function_before(struct history *history, int64_t time);
/* Returns when any of the thread's states last changed before that time, or INT64_MIN. */
int64_t history_change_before(struct history *history, int64_t time);

struct weighted_span {
    int64_t from, to;
    double weight;
};

/* Adds the weighted time in each state to `times`, at its value plus 1, or else at 0. The reading then stands
 * at `resume_at`, which is no earlier than the span's end. */
void history_add_states(struct history *history, struct weighted_span span, int64_t resume_at, double *times);
void history_free(struct history *history);

#endif
