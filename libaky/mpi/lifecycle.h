/* The hooks of the calls that start and end MPI. They run also on a rank whose tracer has stopped. */
#ifndef LIBAKY_MPI_LIFECYCLE_H
#define LIBAKY_MPI_LIFECYCLE_H

#include "libaky/mpi/call.h"

struct ending {
    struct call call; /* Its stream is NULL if the call is not recorded. */
    bool known;       /* The tracer saw the start of what ends. */
};

void init_enter(void);
void init_returned(int result);
void finalize_enter(struct ending *ending);
void finalize_returned(struct ending *ending, int result);

#ifdef MPI_SESSION_NULL
void session_init_returned(int result, const MPI_Session *session);
void session_finalize_enter(struct ending *ending, const MPI_Session *session);
#endif

void abort_enter(void);

#endif
