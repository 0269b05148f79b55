/*
 * What a state means. Its reader says so once, and all else asks the model instead of testing names.
 * docs/account.md has the rules for each format.
 */
#ifndef TOPAJE_ROLES_H
#define TOPAJE_ROLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where the time in a state goes. Only work is useful. */
enum time_role {
    ROLE_WORK,
    ROLE_MPI,
    ROLE_SYNC,   /* Barriers, locks, scheduling and other time in a runtime. */
    ROLE_IDLE,   /* There is nothing to run. */
    ROLE_DEVICE, /* The host is in a GPU's library. */
    ROLE_COPY,   /* A device or a worker moves data. */
    ROLE_IO,
    ROLE_TRACER, /* The tracer works, or is switched off. */
    ROLES,
    ROLE_NONE = ROLES, /* The state says nothing about the time, so the states around and beside it decide. */
};

/* A role's name in JSON, such as "io", and for people, such as "I/O". */
extern const char *const role_keys[ROLES + 1], *const role_words[ROLES];

/* What a state is, where its role alone does not tell enough. */
enum construct {
    CONSTRUCT_NONE,
    CONSTRUCT_MPI_CALL,      /* Paraver's "Waiting a message" has the role of MPI, but is no call. */
    CONSTRUCT_SHELL,         /* It only says that its thread exists, like ".TAU application". */
    CONSTRUCT_NOT_CREATED,   /* Its thread does not exist yet. */
    CONSTRUCT_FLUSH,         /* The tracer writes its buffer, in a state whose name may not say so. */
    CONSTRUCT_TRACING_OFF,   /* Nothing is recorded. */
    CONSTRUCT_BURST_MODE,    /* Only long stretches of work are recorded, and no MPI calls. */
    CONSTRUCT_TASK,          /* The end of one task may close another, since tasks are renamed as they run. */
    CONSTRUCT_PARALLEL,      /* A parallel region. */
    CONSTRUCT_IMPLICIT_TASK, /* OpenMP's frame around a thread's own code, which names no function. */
    CONSTRUCT_BARRIER,       /* The thread waits for the others of its team. */
    CONSTRUCT_LOCK,          /* It waits to get a lock, or to enter a critical section. */
    CONSTRUCT_CRITICAL,      /* It waits to enter a critical section and then runs it, all in one state. */
    CONSTRUCT_SLEEP,         /* It sleeps, as the helper threads of libraries mostly do. */
    CONSTRUCT_JOIN,          /* It waits for another thread to end. */
    CONSTRUCT_GPU_WAIT,      /* It waits for a GPU to finish. */
    CONSTRUCT_COMMUNICATION_KERNEL, /* On a GPU, it is work that moves data between ranks, as NCCL's is. */
};

struct state_meaning {
    uint8_t role;     /* An enum time_role, for the state on a thread. */
    uint8_t gpu_role; /* The same on a GPU's stream: work, copy, idle or none. */
    uint8_t construct;
    bool sends, receives; /* Its name suggests that messages leave in it, or arrive. */
};

/* The meaning of a state whose trace gives only its name. An MPI call is not recognised here: see names.h. */
struct state_meaning meaning_by_name(const char *name);

/* These change the role on a thread. An MPI call stays one, whatever else the trace says of that name. */
void meaning_set(struct state_meaning *meaning, enum time_role role, enum construct construct);
void meaning_set_mpi_call(struct state_meaning *meaning);

enum gpu_library {
    GPU_LIBRARY_CUDA,
    GPU_LIBRARY_HIP,
    GPU_LIBRARY_OPENCL,
};

/* Takes the name of a state with ROLE_DEVICE. */
enum gpu_library gpu_library_of(const char *call);

#endif
