/* What the timelines of one process, or all workers, are doing at the instant that a sweep has come to. */
#ifndef TOPAJE_TEAM_H
#define TOPAJE_TEAM_H

#include "common/account/timelines.h"

/* A GPU that is a worker of a task runtime has the postures of a thread. */
enum posture {
    THREAD_BUSY, /* It computes, or does I/O, or drives a GPU. */
    THREAD_IDLE,
    THREAD_AT_BARRIER,
    THREAD_AT_JOIN,
    THREAD_AT_LOCK,
    THREAD_IN_RUNTIME,
    THREAD_ELSEWHERE, /* In MPI or in the tracer. */
    GPU_BUSY,
    GPU_IDLE,
    POSTURES,
};

struct team_member {
    struct timeline *timeline;
    enum posture posture;
    struct team_member *next, **link; /* In the list of its posture; `link` is what points to it. */
    bool in_parallel;
    struct stream_counts streams;
};

struct team {
    struct team_member *members;
    struct timeline *first;
    const struct timeline *main; /* NULL if it does not count, and among workers. */
    uint32_t process;            /* NONE for workers. */
    size_t threads, gpus;        /* Workers are all threads here. */
    bool of_workers;
    bool has_parallel; /* The trace shows its parallel regions. */
    bool shares_work;  /* Its threads are known to be more than helpers of one another. */

    /* The first of each list has taken that posture last, so it keeps it for the shortest time. */
    struct team_member *lists[POSTURES];
    size_t counts[POSTURES];
    size_t in_parallel;
    const struct team_member *driver; /* The thread that calls a GPU next, or NULL. */
    struct stream_counts streams;     /* Of all its GPUs. */
};

/* For timelines whose sweep has just started. The team must not move afterwards. */
void team_open(struct team *team, struct timeline *first, const struct timeline *end, bool of_workers);
/* Call this when what a timeline does has changed. */
void team_update(struct team *team, const struct timeline *timeline);
void team_close(struct team *team);

#endif
