/* The timelines of the account: each thread with its side tracks, and each GPU with its streams. */
#ifndef TOPAJE_TIMELINES_H
#define TOPAJE_TIMELINES_H

#include "common/account/track_logs.h"
#include "common/model/account.h"

/* What some tracks of a thread say together. Each claim stands for the track that has its way: see sweep.c.
 */
struct verdict {
    uint64_t role, function, wait;
    bool in_call, in_parallel;
};

/* One log of a timeline. */
struct source {
    struct track_log *log;
    struct timeline *timeline;
    enum type_role type_role;
    bool is_own;  /* It is no side track. */
    bool decides; /* Any role of it counts. On the other tracks, only those that override do. */

    /* Of the sweep. A thread's sources form a binary tree, laid out as a heap is. */
    struct doing doing;
    struct verdict verdict; /* Of this source and those below it. */
};

/* How many streams of a GPU do each of these. */
struct stream_counts {
    size_t computing, communicating, copying;
};

struct ledger {
    int64_t times[ROLES];
    int64_t in_calls; /* With the tracer's time inside them. */
};

struct timeline {
    uint32_t track; /* Of a GPU, its first stream. */
    uint32_t process;
    struct source *sources;
    size_t source_count;
    int64_t first, last; /* It is idle outside this time. */
    bool gpu, main;
    bool has_activity; /* A track of it has a type that tells its activity. */
    uint8_t role_of_gaps, role_of_shells;

    /* Of the sweep. */
    struct doing doing;
    struct stream_counts streams;
    int working_streams, copying_streams; /* By the roles of their innermost states. */

    struct ledger whole, undisturbed;
};

/* Starts zeroed. */
struct timelines {
    struct timeline *items; /* By rank, and in each rank the threads come first. */
    size_t count;
    struct source *sources;
    bool of_workers; /* The trace is of a task runtime. */
    bool calls_mpi;
    bool helpers_communicate; /* They run the collectives, and the main threads wait for them unseen. */
    bool has_unknown_gpus; /* Some are left out, since the trace does not tell which of their states are work.
                            */
};

/*
 * Lists the GPUs that do anything, and the threads that have states; but only the workers, if there are any.
 * Adds the threads that it leaves out to `omitted`.
 */
void timelines_find(struct timelines *timelines, const struct track_logs *logs, size_t omitted[OMISSIONS]);
/* Whether any of its states says what the time goes to. */
bool timeline_has_roles(const struct timeline *timeline);
/* The end of the team that begins there: the timelines of one process, or all workers. */
struct timeline *timelines_team_end(const struct timelines *timelines, struct timeline *first);
void timelines_free(struct timelines *timelines);

#endif
