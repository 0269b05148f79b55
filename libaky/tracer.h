/* The tracer's state for the whole process. */
#ifndef LIBAKY_TRACER_H
#define LIBAKY_TRACER_H

#include "libaky/platform.h"
#include "libaky/rastro.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum {
    TRACER_MAX_CALLERS = 64
};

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
    uint32_t revision; /* Set by saving_publish. */
};

struct tracer {
    char folder[PATH_MAX]; /* Absolute, since the program may change its directory. */
    char host[RASTRO_MAX_STRING + 1];
    uint64_t process_id; /* Unlike the pid, it differs between hosts and runs. */
    _Atomic pid_t pid;   /* 0 until the tracer starts. */
    size_t buffer_size;
    uint64_t save_ms;         /* 0 if nothing is saved in the background. */
    uint32_t callers;         /* The levels of the stack that are recorded with a call. */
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
    bool skipped[RASTRO_TYPES]; /* By the type of its enter: the call gets no enter and no leave. */
};

extern struct tracer tracer;

/* Whether the calling thread's descriptors are apart from the program's, as the writer's are (writer.h). */
extern PER_THREAD bool tracer_has_private_descriptors;

/* False before the tracer starts, and in a child of the process that it started in. */
bool tracer_owns_process(void);

/* Gives up writing, and says so the first time. The program carries on. */
void tracer_stop(const char *subject, int error);

/* Prints what tracer_stop could not: the writer has no standard error. */
void tracer_print_failure(void);

#endif
