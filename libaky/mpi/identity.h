/* Tells the tracer its rank, and has the ranks agree on the run's id and compare their clocks.
 * This is the only place where libaky sends messages of its own, and it does so only inside a call that
 * all the ranks make together. A rank whose tracer has stopped still takes part. */
#ifndef LIBAKY_MPI_IDENTITY_H
#define LIBAKY_MPI_IDENTITY_H

#include "libaky/mpi/call.h"

/* Local. Only the first call does anything. */
void identity_set_rank(int rank, int ranks);

/* Collective over MPI_COMM_WORLD: at the end of MPI_Init, and in MPI_Finalize. A spawned world agrees only at
 * the second, and any other compares its clocks again there. */
void identity_agree_at_init(bool spawned);
void identity_agree_at_finalize(void);

/* For a program with sessions: agrees if the new communicator has all the ranks, and they have not yet. */
void identity_agree_on_new_comm(int result, const MPI_Comm *created);

#endif
