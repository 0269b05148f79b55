/* What the tracer remembers about a handle from one call to another, for all threads.
 * The key is the handle's value, so that copies of it work. Locks are taken only if several threads may be
 * in MPI at once, and never held across a call to the library.
 *
 * Several entries may have one key. Libraries give one handle to all the requests that they complete at
 * once, and a handle that one thread's call has freed may go to another thread before the first sees to it.
 */
#ifndef LIBAKY_MPI_PENDING_H
#define LIBAKY_MPI_PENDING_H

#include "libaky/mpi/call.h"

enum pending_table {
    TABLE_REQUESTS,
    TABLE_MESSAGES, /* Matched by a probe, not received yet. */
    TABLE_COUNTS,   /* See pending_count. */
    TABLE_COUNT,
};

struct send {
    uint64_t mark, bytes;
    int peer; /* In the world; negative if there is no message to record. */
    int tag;
    uint32_t comm;
};

struct receive {
    uint64_t id;
    struct comm *wildcard; /* Of a receive from any source: held, to translate the sender's rank. */
    int peer, tag;
    uint32_t comm;
};

/* This process's share of a collective, as RASTRO_COLLECTIVE has it. */
struct collective {
    uint64_t id; /* Of its request, if it has one. */
    uint64_t comm, sent, received;
    uint32_t members, root;
    uint16_t operation, flags;
};

/* A request of MPI_Isendrecv has the first two, and one with nothing to record has none. */
enum pending_part {
    PENDING_SEND = 1,
    PENDING_RECEIVE = 2,
    PENDING_COLLECTIVE = 4,
    PENDING_COMM = 8,
};

struct pending {
    union {
        struct {
            struct send send;
            struct receive receive;
        };
        struct collective collective;
        struct {
            uint64_t id;
            MPI_Comm handle;
        } comm;
        uint64_t count;
    };
    const void *address; /* Where the program was given the handle, or NULL. */
    uint8_t parts;
    bool persistent, active;
    bool guessed; /* Set by pending_take: another entry with this key may be the right one. */
};

#define PENDING_KEY(handle) ((uint64_t)(uintptr_t)(handle))
#define PENDING_ANY_AGE UINT64_MAX

/* Call when MPI starts, with whether several threads may be in it at once. */
void pending_open(bool threads);

/* Returns a number that no other call returns for this counter. */
uint64_t pending_next(_Atomic uint64_t *counter);

void pending_store(enum pending_table table, uint64_t key, const struct pending *pending);

/* A limit for pending_take that the entries stored from now on are beyond. */
uint64_t pending_now(void);

/* Moves an entry that was stored before `limit` to *taken: the newest, or rather one stored for `address`.
 * Returns false, and leaves *taken alone, if there is none. */
bool pending_take(enum pending_table table, uint64_t key, const void *address, uint64_t limit,
                  struct pending *taken);

/* Returns how many times it has been called with this key before. */
uint64_t pending_count(uint64_t key);

/* The `address` of a request. A Fortran binding passes that of a temporary, which means nothing. */
static inline const void *pending_address(const struct call *call, const MPI_Request *request)
{
    return call->from_fortran ? NULL : request;
}

/* Stores the entry of a request that the call has just made. */
static inline void pending_store_request(const struct call *call, struct pending *pending,
                                         const MPI_Request *request)
{
    pending->address = pending_address(call, request);
    pending_store(TABLE_REQUESTS, PENDING_KEY(*request), pending);
}

#endif
