/* The tracer's state for the whole process, and its life cycle. */
#ifndef LIBAKY_TRACER_H
#define LIBAKY_TRACER_H

#include "libaky/rastro.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Two readings of one instant, in nanoseconds: this host's and rank 0's. */
struct clock_sample {
    uint64_t local, reference;
};

/* What the names and headers of this process's files say. */
struct identity {
    uint64_t run; /* 0 if the ranks have not agreed on one. */
    uint32_t rank, ranks;
    bool named;   /* Until then the files are `.part` files, since an earlier run's may have their names. */
    bool spawned; /* Its world is not the one that mpirun started, so it gets a subfolder. */
    struct clock_sample first, last;
    uint32_t revision; /* Set by tracer_publish. */
};

struct tracer {
    char folder[PATH_MAX]; /* Absolute, since the program may change its directory. */
    char host[RASTRO_MAX_STRING + 1];
    uint64_t process_id; /* Unlike the pid, it differs between hosts and runs. */
    _Atomic pid_t pid;   /* 0 until the tracer starts. */
    size_t buffer_size;
    uint64_t save_ms;         /* 0 if nothing is saved in the background. */
    bool synchronizes;        /* The ranks may exchange messages of the tracer's own. */
    bool counts_ticks;        /* See stopwatch.h. */
    struct identity identity; /* For the writer's jobs alone. It starts as rank 0 of 1. */
    _Atomic uint32_t flags;
    _Atomic uint32_t threads;
    struct stream *_Atomic streams; /* Only grows, so that the writer can walk it. */
    atomic_bool stopped;
    atomic_bool in_mpi;      /* MPI_Init or MPI_Session_init has been called, and not yet undone. */
    atomic_bool has_peers;   /* Its world has other ranks. */
    atomic_bool cancels;     /* The program has called MPI_Cancel. */
    atomic_bool has_orphans; /* See mpi/orphans.h. */
    pthread_key_t thread_end;
};

extern struct tracer tracer;

/* Reads the environment and makes the folder, which may be slow. Only the first call does anything. */
void tracer_prepare(void);

/* Prepares, and arranges for the trace to be saved at any end. Only the first call does anything. */
void tracer_start(void);

/* Saves all, under the names and with the headers of a new identity. */
void tracer_publish(const struct identity *identity);

/* Moves all the trace files in the folder out of the way of `run`. */
void tracer_clear_folder(uint64_t run);

/* Writes out what every thread has recorded; `complete` ends the files with a STOP record, which
 * later records replace. Safe in a signal handler, as is all that follows. */
void tracer_save(bool complete);

/* Saves all because the process may be about to end. `.part` files get the name of their rank. */
void tracer_save_at_end(bool complete);

/* A launcher may kill all ranks outright when one ends early. Waits, once, for them to save. */
void tracer_wait_for_other_ranks(void);

/* False before the tracer starts, and in a child of the process that it started in. */
bool tracer_owns_process(void);

/* Gives up writing, and says so the first time. The program carries on. */
void tracer_stop(const char *subject, int error);

/* Prints what tracer_stop could not: the writer has no standard error. */
void tracer_print_failure(void);

#endif
