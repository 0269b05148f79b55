/* What each thread does: its MPI calls, and a journal of its states. */
#ifndef TOPAJE_THREADS_H
#define TOPAJE_THREADS_H

#include "common/analyse/traits.h"
#include "common/base/journal.h"
#include "common/model/window.h"

/* An outermost MPI call that has ended. */
struct call {
    int64_t enter, leave;
    /* When it would enter, if the thread's earlier calls took no time. Clipped to the window. */
    int64_t work_before;
    struct thread *thread;
    struct instance *instance; /* The collective operation that it is part of, or NULL. */
    uint32_t member;           /* Its place in that. */
    uint32_t value, caller;
    uint32_t steps; /* The first of the steps of messages that it takes (messages.h), or 0. */
    struct traits traits;
};

/* The tracks that say what a thread does. Where one has no state, the next one counts. */
enum layer {
    LAYER_CALLS, /* Only if the calls are on a side track. */
    LAYER_FUNCTIONS,
    LAYER_ACTIVITY,
    LAYERS,
};

/* From `time` on, the innermost state of a layer is `value`, which may be NONE. */
struct __attribute__((packed)) change {
    int64_t time;
    uint32_t value;
};

/* What the records inside the current call have said. */
struct call_notes {
    bool has_begin, has_collective, has_caller;
    int64_t begin, caller_time;
    uint32_t caller;
    struct event collective;
};

/* The fields that most events use come first, up to `notes`. */
struct thread {
    struct call call; /* The open one, or else the last. */
    uint32_t timeline, process;
    uint32_t call_track; /* NONE until it calls MPI. */
    bool in_call, initializes, has_last_test;
    int64_t in_calls; /* So far, inside the window. */
    uint64_t call_count;
    int64_t useful; /* In the states that the trace itself counts as work, inside the window. */

    /* Of steps.c: those that wait for the end of the call that takes them. */
    struct unplaced *unplaced;
    size_t unplaced_count, unplaced_capacity;

    /* Of calls.c and settle.c. */
    struct positions {
        struct position {
            int64_t leave;
            uint64_t in_ring;
        } * items;
        size_t first, end, capacity;
    } queued;
    int64_t settled_until, settled_ideal; /* The real and the ideal leave of its last settled call. */
    int64_t delay;                        /* What its settled calls have waited in the ideal run. */

    struct layer_log {
        struct journal changes;
        bool claimed;
        int64_t first, last;
    } layers[LAYERS];
    struct call_notes notes;

    struct call last_test;              /* Not queued, since it has completed nothing so far. */
    struct journal waits, starts, path; /* Of struct wait, struct start and struct stretch. */
    int64_t walked_to;                  /* Of path.c. */
    uint32_t rank;                      /* Its index in the results, or NONE. Known at the end. */
};

/* Starts zeroed, apart from the first three fields. */
struct threads {
    const struct defs *defs;
    struct journal_file *file;
    struct time_window window; /* With no `rebase`. */

    bool rankless_calls;   /* A timeline of no process calls MPI. */
    struct thread **items; /* In order of appearance. */
    size_t count, capacity;
    struct track_state *tracks;
    size_t track_capacity;
    struct value_facts *values;
    size_t value_capacity;
};

/* NULL for a track that belongs to no thread. */
struct thread *threads_find(struct threads *threads, uint32_t track);
/* Asks the processor for what the events after this one will need, which pays with many threads. */
void threads_prefetch(const struct threads *threads, const struct event *event, const struct event *end);
/* Takes an ENTER. */
void threads_enter(struct threads *threads, const struct event *event);
/* Takes a LEAVE. If that ends a call, returns its thread. */
struct thread *threads_leave(struct threads *threads, const struct event *event);
/* Takes a COLLECTIVE_BEGIN, a COLLECTIVE or an INSTANT. */
void threads_note(struct threads *threads, const struct event *event);
void threads_free(struct threads *threads);

#endif
