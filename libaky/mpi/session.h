/* The hooks of MPI_Init, MPI_Finalize and MPI_Abort. */
#ifndef LIBAKY_MPI_SESSION_H
#define LIBAKY_MPI_SESSION_H

#include "libaky/mpi/call.h"

/* These two are collective over MPI_COMM_WORLD, also on a rank whose tracer has stopped. */
void session_begin(int result);
void session_finalize_begin(struct call *call);

void session_finalize_end(struct call *call, int result);
void session_abort(void);

#endif
