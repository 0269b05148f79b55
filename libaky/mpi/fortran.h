/* Tracing Fortran without knowing how a library represents its handles and constants there.
 *
 * A Fortran wrapper passes its arguments on untouched to the library's binding. It records a plain call
 * itself. For a call with hooks it only sets this_thread.expected: the binding converts the arguments and
 * calls MPI_X or PMPI_X, and libaky defines both. PMPI_X is recorded only when it is expected. */
#ifndef LIBAKY_MPI_FORTRAN_H
#define LIBAKY_MPI_FORTRAN_H

#include "libaky/mpi/call.h"

/* The depth hides the plain calls that a binding makes for its own needs. */
static inline void fortran_expect(uint32_t type)
{
    this_thread.expected = type;
    open_calls_push(0, 0);
}

/* Records the call if the binding answered it without calling C, as for an empty list of requests. */
void fortran_returned(void);

#endif
