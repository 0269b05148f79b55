/* The tracer's state for the whole process, and its life cycle. */
#ifndef LIBAKY_TRACER_H
#define LIBAKY_TRACER_H

#include "libaky/rastro.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Two readings of one instant, in nanoseconds: this host's and rank 0's. */
struct clock_sample {
    uint64_t local, reference;
};

/* What the names and headers of this process's files say. Never changed once published. */
struct identity {
    uint64_t run;
    uint32_t rank, ranks;
    bool spawned; /* Its world is not the one that mpirun started, so it gets a subfolder. */
    struct clock_sample first, last;
};

/* Probes may come before MPI_Init, so a process starts out not knowing its rank. */
enum stage {
    STAGE_UNNAMED,
    STAGE_ALONE, /* It seems to be ending with no MPI, so it takes rank 0. */
    STAGE_NAMED,
    STAGE_FINALIZED,
    STAGE_COUNT,
};

struct tracer {
    char folder[PATH_MAX]; /* Absolute, since the program may change its directory. */
    char host[RASTRO_MAX_STRING + 1];
    size_t buffer_size;
    uint64_t save_ms;  /* 0 if nothing is saved in the background. */
    bool counts_ticks; /* See stopwatch.h. */
    struct identity identities[STAGE_COUNT];
    _Atomic enum stage stage;
    _Atomic uint32_t flags;
    _Atomic uint32_t threads, live_threads;
    atomic_bool saver_runs;
    struct stream *_Atomic streams; /* Only grows, so that a signal handler can walk it. */
    atomic_bool started, stopped;
    atomic_bool in_mpi;      /* Between MPI_Init and MPI_Finalize. */
    atomic_bool cancels;     /* The program has called MPI_Cancel. */
    atomic_bool has_orphans; /* See mpi/orphans.h. */
    pthread_key_t thread_end;
};

extern struct tracer tracer;

/* Reads the environment and arranges for the trace to be saved. Only the first call does anything. */
void tracer_start(void);

/* Counts the calling thread as live, and returns its number. */
uint32_t tracer_add_thread(void);

/* Moves to a later stage. The files take their new names and headers when they are next saved. */
void tracer_publish(enum stage stage, const struct identity *identity);

/* Writes out what every thread has recorded; `complete` ends the files with a STOP record, which
 * later records replace. Safe in a signal handler, as are the next three. */
void tracer_save(bool complete);

/* Saves all because the process may be about to end. One that has not called MPI_Init becomes rank 0. */
void tracer_save_at_end(bool complete);

/* A launcher may kill all ranks outright when one ends early. Waits, once, for them to save. */
void tracer_wait_for_other_ranks(void);

/* Gives up writing, and says so the first time. The program carries on. */
void tracer_stop(const char *subject, int error);

#endif
