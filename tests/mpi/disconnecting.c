/* Preloaded after libaky. MPICH 5 waits in MPI_Comm_disconnect until the requests on the communicator have
 * been freed. With any library, this aborts where that one would wait for ever. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static int receives;

int PMPI_Irecv(void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    receives++;
    return NEXT(PMPI_Irecv)(buffer, count, type, peer, tag, comm, request);
}

int PMPI_Request_free(MPI_Request *request)
{
    receives--;
    return NEXT(PMPI_Request_free)(request);
}

int PMPI_Comm_disconnect(MPI_Comm *comm)
{
    if (receives > 0)
        abort();
    return NEXT(PMPI_Comm_disconnect)(comm);
}
