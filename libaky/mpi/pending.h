/* What the tracer remembers about a handle from one call to another, for all threads.
 * The key is the handle's value, so that copies of it work. Locks are taken only under
 * MPI_THREAD_MULTIPLE, and never held across a call to the library. */
#ifndef LIBAKY_MPI_PENDING_H
#define LIBAKY_MPI_PENDING_H

#include "libaky/mpi/call.h"

enum pending_table {
    TABLE_REQUESTS,
    TABLE_MESSAGES, /* Matched by a probe, not received yet. */
    TABLE_FAMILIES, /* How many communicators had the same parent, members and tag. */
    TABLE_COUNT,
};

enum pending_kind {
    PENDING_NONE,
    PENDING_SEND,
    PENDING_RECEIVE,
    PENDING_COMM,
};

struct pending {
    uint64_t id; /* A send's mark, a receive's request id, or a new communicator's id. */
    union {
        uint64_t bytes;        /* Of a send. */
        struct comm *wildcard; /* Of a receive from any source: held, to translate the sender's rank. */
        MPI_Comm created;
    };
    int peer; /* In the world. */
    int tag;
    uint32_t comm;
    uint32_t serial; /* Set by pending_store; tells an entry from a later one with the same handle. */
    uint32_t copies; /* Libraries give one handle to all the sends that they complete at once. */
    uint8_t kind;
    bool persistent, active;
    bool shared; /* It has had several copies, so id may be another send's. */
};

#define PENDING_KEY(handle) ((uint64_t)(uintptr_t)(handle))

/* Call once, after MPI_Init. */
void pending_open(bool threads);

/* Copies the entry to *found. Returns false, and leaves *found alone, if there is none. */
bool pending_find(enum pending_table table, uint64_t key, struct pending *found);

/* Adds or replaces an entry. */
void pending_store(enum pending_table table, uint64_t key, const struct pending *pending);

/* Removes a copy of the entry that pending_find gave, unless the handle has been used again since. */
void pending_remove(enum pending_table table, uint64_t key, const struct pending *found);

/* Whether several threads may be in MPI at once. */
bool pending_has_threads(void);

#endif
