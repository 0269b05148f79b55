/* The hooks of the four collectives that have links: between the root and each other member. */
#ifndef LIBAKY_MPI_ROOTED_H
#define LIBAKY_MPI_ROOTED_H

#include "libaky/mpi/call.h"

struct rooted {
    uint32_t receive; /* The type of the record to write when the call returns, or 0. */
    uint32_t number, comm;
    uint32_t send_header; /* Of the record written at the enter, or 0. */
    uint64_t send_position;
};

/* `send` is the type of the call's send record; that of its receive record is the next. */
void one_to_all_enter(const struct call *call, struct rooted *rooted, uint32_t send, MPI_Count count,
                      MPI_Datatype type, int root, MPI_Comm comm);
void all_to_one_enter(const struct call *call, struct rooted *rooted, uint32_t send, MPI_Count count,
                      MPI_Datatype type, int root, MPI_Comm comm);
void rooted_returned(const struct call *call, const struct rooted *rooted);

#endif
