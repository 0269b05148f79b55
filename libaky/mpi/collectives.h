/* The hooks that record each collective: its communicator, operation, root and bytes. They run after the
 * call, and only if it succeeded, when its arguments are known to be valid. */
#ifndef LIBAKY_MPI_COLLECTIVES_H
#define LIBAKY_MPI_COLLECTIVES_H

#include "libaky/mpi/pending.h"

/* A collective being described. */
struct share {
    struct collective record;
    const struct comm *comm;
    MPI_Comm handle;
};

/* Returns false if there is nothing to record. `operation` is the type of the blocking call's enter. */
bool collective_describe(const struct call *call, struct share *share, uint16_t operation, MPI_Comm comm);

/* One of these follows, for a blocking, a non-blocking and a persistent collective. */
void collective_finished(const struct call *call, const struct share *share);
void collective_started(const struct call *call, const struct share *share, const MPI_Request *request);
void collective_prepared(const struct call *call, const struct share *share, const MPI_Request *request);

/* Gives the collective a new request id, and records it. */
void collective_record_start(const struct call *call, struct collective *collective);
void collective_record_end(const struct call *call, const struct collective *collective);

#endif
