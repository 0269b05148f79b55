/* Follows the states of each thread and GPU stream, and makes its calls and its history out of them. */
#ifndef TOPAJE_THREADS_H
#define TOPAJE_THREADS_H

#include "common/analyse/calls.h"
#include "common/analyse/history.h"
#include "common/analyse/recycler.h"
#include "common/model/main_thread.h"
#include "common/model/open_states.h"
#include "common/model/window.h"

/* A part of the call that lasts from `from` to `to`. */
struct call_time {
    int64_t time, from, to;
    uint32_t site;
};

/* The time in a thread's calls of one name that no wait explains. */
struct unexplained_time {
    int64_t time;
    uint64_t count;
    struct call_time longest;
};

/* The fields that most events use come first, up to `history`. */
struct thread {
    struct call *open;        /* The call that it is in, or NULL. */
    struct call *last;        /* The last one that ended, unless that was a CALL_OTHER; or NULL. */
    struct call_queue probes; /* Its last row of probes, less one for each receive since. It holds them. */
    uint32_t index; /* Its place in `items` of struct threads, by which others keep what they know of it. */
    uint32_t timeline, process;
    uint32_t call_track; /* NONE until it makes a call. */
    bool on_gpu;
    bool
        runs_kernels; /* It runs collectives for its rank, as a GPU stream or a helper thread of gloo does. */
    bool shows_work;  /* It has a state that is work, and no shell. */
    bool may_be_polling;  /* No function has begun since its last call. */
    uint8_t layers_taken; /* A bit for each layer of its history that has a track. */
    int64_t polling_time; /* Of the calls in its polling loop so far, less the long pauses between them. */
    int64_t in_calls;     /* Its time in calls so far, inside the window. */
    struct thread_standing standing;
    struct call_queue queued;
    struct unexplained_time *unexplained; /* By the index of the name in `call_values`. */
    size_t unexplained_capacity;

    int64_t settled_until, settled_ideal; /* The real and the ideal leave of its last settled call. */
    int64_t ideal_delay;                  /* What its settled calls have waited in the ideal run. */
    struct tally tally;                   /* What they have really waited. */
    int64_t waited_until;                 /* The end of its last wait. */
    struct history history;

    int64_t first_poll;         /* When its last row of polls began, */
    uint64_t long_pauses;       /* and how many loops that row has had. */
    struct state_change caller; /* What the last such instant has said. */
    int64_t useful;             /* In the states that the trace itself counts as work, inside the window. */
    int64_t in_lost_receives;   /* Its time inside the window in receives whose messages the trace lacks. */
    uint32_t rank;              /* Its index in the results, or NONE. It is known at the end. */
};

/* Starts zeroed, apart from the first three fields. */
struct threads {
    const struct defs *defs;
    struct journal_file *file;
    struct time_window window; /* It has no `rebase`. */

    struct thread **items; /* In the order of their appearance. */
    size_t count, capacity;
    struct call_queue queued; /* The calls of all threads that wait to be settled. */
    struct recycler calls;
    uint32_t *call_values; /* The names of the calls, in the order of their appearance. */
    size_t call_value_count, call_value_capacity;
    bool rankless_calls; /* A timeline of no process calls MPI. */

    struct open_states states;
    struct track_use *tracks;
    size_t track_capacity;
    struct value_use *values;
    size_t value_capacity;
};

/* Returns NULL for a track that belongs to no thread. */
struct thread *threads_find(struct threads *threads, uint32_t track);
/* Asks the processor for what the events after this one will need, which pays with many threads. */
void threads_prefetch(const struct threads *threads, const struct event *event, const struct event *end);
/* These take an ENTER and a LEAVE. They return the call that it begins or ends, or NULL. */
struct call *threads_enter(struct threads *threads, const struct event *event);
struct call *threads_leave(struct threads *threads, const struct event *event);
/* Ends the thread's open call without its LEAVE. The caller gets the thread's reference, as from
 * threads_leave(). */
struct call *threads_end_call(struct threads *threads, struct thread *thread, int64_t time);
/* An instant may name the function that makes the call of its time. */
void threads_take_instant(struct threads *threads, const struct event *event);
/* Puts a call that has ended into the queue, unless it has been there. It must be its thread's latest. */
void threads_queue_call(struct threads *threads, struct call *call);
/* Returns a call that stands for the one that the thread was in at that time. The caller holds it. */
struct call *threads_stand_in(struct threads *threads, struct thread *thread, int64_t time);
/* Returns the place in `call_values` of the name of a call. */
uint32_t threads_index_of_name(const struct threads *threads, uint32_t value);
void threads_add_unexplained(const struct threads *threads, struct thread *thread, uint32_t value,
                             struct call_time time);
/* Drops a reference. The call may be NULL. */
void threads_release_call(struct threads *threads, struct call *call);
/* After the last call is settled: drops the threads' own references. */
void threads_finish(struct threads *threads);
void threads_free(struct threads *threads);

#endif
