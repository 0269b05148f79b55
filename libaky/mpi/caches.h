/* What a thread remembers for itself, so as to need no lock. */
#ifndef LIBAKY_MPI_CACHES_H
#define LIBAKY_MPI_CACHES_H

#include "libaky/mpi/call.h"

#include <stdlib.h>

enum {
    CACHED_COMMS = 16,
    CACHED_SENDS = 256,
};

struct cached_comm {
    MPI_Comm handle;
    struct comm *comm;
    uint64_t epoch;
};

/* The last non-blocking send whose request was stored at an address. */
struct cached_send {
    const MPI_Request *address;
    uint64_t mark;
};

struct caches {
    struct cached_comm comms[CACHED_COMMS];
    struct cached_send sends[CACHED_SENDS];
};

/* NULL if memory is short. */
static inline struct caches *caches_get(const struct call *call)
{
    if (UNLIKELY(!call->stream->caches))
        call->stream->caches = calloc(1, sizeof(struct caches));
    return call->stream->caches;
}

static inline struct cached_send *caches_send(const struct call *call, const MPI_Request *address)
{
    /* A Fortran binding may pass the address of a temporary. */
    struct caches *caches = call->from_fortran ? NULL : caches_get(call);
    return caches ? &caches->sends[(uintptr_t)address / sizeof(MPI_Request) % CACHED_SENDS] : NULL;
}

#endif
