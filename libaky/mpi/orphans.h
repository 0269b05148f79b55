/* Requests that the program frees before they end. Such a receive still takes a message from its channel,
 * and the later ones would get the wrong partners. So the tracer keeps the request until it has ended.
 * It must let go before any call in which the library may wait for that request to be freed. */
#ifndef LIBAKY_MPI_ORPHANS_H
#define LIBAKY_MPI_ORPHANS_H

#include "libaky/mpi/pending.h"

/* Takes over the request and what `pending` holds, and sets *request to null. Returns false if it cannot. */
bool orphans_adopt(const struct pending *pending, MPI_Request *request);

/* Records those that have ended, up to the first that has not. */
void orphans_check(void);

/* Frees the requests of a communicator that is about to be disconnected, or all requests.
 * These must be called even if the tracer has stopped. */
void orphans_release_comm(const MPI_Comm *comm);
void orphans_release_all(void);

/* Records the receives that orphans_release_comm let go. MPI requires that they have a sender, but only
 * the end of MPI shows that its message has come. */
void orphans_record_disconnected(const struct call *call);

#endif
