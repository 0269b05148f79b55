/* The processes that ranks are counted in: MPI_COMM_WORLD, or a session's process set "mpi://WORLD". */
#ifndef LIBAKY_MPI_WORLD_H
#define LIBAKY_MPI_WORLD_H

#include "libaky/mpi/call.h"

/* Says whether MPI_COMM_WORLD may be used. */
void world_set_initialized(bool initialized);

/* Not MPI_VERSION: Open MPI 5 has sessions, and calls itself MPI 3.1. */
#ifdef MPI_SESSION_NULL
/* A session must be removed before it is finalized. Returns false if it was never added. */
void world_add_session(MPI_Session session);
bool world_remove_session(MPI_Session session);
#endif

/* Gives this process's rank and the number of ranks. Returns false if there is no world. */
bool world_locate(int *rank, int *ranks);

/* Returns the world rank of each of the `count` members of a group, or -1 for one outside the world.
 * The caller frees the list. NULL, having stopped the tracer, if memory is short. */
int *world_ranks_of(MPI_Group group, int count);

#endif
