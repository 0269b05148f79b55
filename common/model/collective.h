/* The operations of EVENT_COLLECTIVE. */
#ifndef TOPAJE_COLLECTIVE_H
#define TOPAJE_COLLECTIVE_H

#include <stdbool.h>

enum operation {
    OPERATION_BARRIER,
    OPERATION_BCAST,
    OPERATION_GATHER,
    OPERATION_GATHERV,
    OPERATION_SCATTER,
    OPERATION_SCATTERV,
    OPERATION_ALLGATHER,
    OPERATION_ALLGATHERV,
    OPERATION_ALLTOALL,
    OPERATION_ALLTOALLV,
    OPERATION_ALLTOALLW,
    OPERATION_ALLREDUCE,
    OPERATION_REDUCE,
    OPERATION_REDUCE_SCATTER,
    OPERATION_REDUCE_SCATTER_BLOCK,
    OPERATION_SCAN,
    OPERATION_EXSCAN,
    OPERATION_OTHER, /* Such as making a communicator, or an exchange with neighbours. */
    OPERATIONS,
};

/* "Barrier", "Reduce_scatter", and so on. */
extern const char *const operation_names[OPERATIONS];

static inline bool operation_has_root(enum operation operation)
{
    return (operation >= OPERATION_BCAST && operation <= OPERATION_SCATTERV) || operation == OPERATION_REDUCE;
}

static inline bool operation_starts_at_root(enum operation operation)
{
    return operation == OPERATION_BCAST || operation == OPERATION_SCATTER || operation == OPERATION_SCATTERV;
}

/* What a link named 1TN, NT1, 1TA or AT1 stands for, such as "one to all, as in Bcast"; else NULL. */
const char *collective_link_meaning(const char *name);
/* The operation that such a link belongs to; else OPERATION_OTHER. */
enum operation collective_link_operation(const char *name);

#endif
