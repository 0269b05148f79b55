/* The hooks of the four collectives that have arrows: between the root and each other member. */
#ifndef LIBAKY_MPI_COLLECTIVES_H
#define LIBAKY_MPI_COLLECTIVES_H

#include "libaky/mpi/call.h"

/* The receive record to write when the call returns. */
struct collective {
    uint32_t type; /* 0 for none. */
    uint32_t number, comm;
};

/* `send` is the type of the call's send record; that of its receive record is the next. */
void one_to_all_enter(const struct call *call, struct collective *collective, uint32_t send, MPI_Count count,
                      MPI_Datatype type, int root, MPI_Comm comm);
void all_to_one_enter(const struct call *call, struct collective *collective, uint32_t send, MPI_Count count,
                      MPI_Datatype type, int root, MPI_Comm comm);
void collective_returned(const struct call *call, const struct collective *collective);

#endif
