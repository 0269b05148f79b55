/* Preloaded after libaky. Neither Open MPI nor MPICH ever cancels a send, so this stands in for a library
 * that does: its MPI_Issend never starts the message, and can always be cancelled. */
#include <mpi.h>

static MPI_Request held;

static int query(void *state, MPI_Status *status)
{
    (void)state;
    return PMPI_Status_set_cancelled(status, 1);
}

static int release(void *state)
{
    (void)state;
    return MPI_SUCCESS;
}

static int cancel(void *state, int complete)
{
    (void)state;
    return complete ? MPI_SUCCESS : PMPI_Grequest_complete(held);
}

int PMPI_Issend(const void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                MPI_Request *request)
{
    (void)buffer, (void)count, (void)type, (void)peer, (void)tag, (void)comm;
    int result = PMPI_Grequest_start(query, release, cancel, 0, request);
    held = *request;
    return result;
}
