/* Requests that the program frees before they end. Such a receive still takes a message from its channel,
 * and the later ones would get the wrong partners. So the tracer keeps the request, and has the library
 * free a stand-in. */
#ifndef LIBAKY_MPI_ORPHANS_H
#define LIBAKY_MPI_ORPHANS_H

#include "libaky/mpi/pending.h"

/* Takes over the request and what `pending` holds, and puts the stand-in in *request. */
void orphans_adopt(const struct pending *pending, MPI_Request *request);

/* Records those found to have ended, and moves call->time to then. Looks at few, unless `last`: then it
 * looks at all, and gives up on those that remain. */
void orphans_check(struct call *call, bool last);

#endif
