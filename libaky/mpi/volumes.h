/* The root of each kind of collective, and the bytes that this process gives to it and gets from it.
 * Its own block counts, also with MPI_IN_PLACE. An argument that MPI ignores on this process is not read. */
#ifndef LIBAKY_MPI_VOLUMES_H
#define LIBAKY_MPI_VOLUMES_H

#include "libaky/mpi/collectives.h"

/* The arguments that describe a buffer of one block for each peer. */
struct blocks {
    const void *address;
    MPI_Count count;
    const void *counts; /* NULL, or one for each block: an int, or an MPI_Count in a large-count call. */
    size_t count_size;
    MPI_Datatype type;
    const MPI_Datatype *types; /* If not NULL, a type for each block. */
};

#define EQUAL(at, number, of) (&(struct blocks){.address = (at), .count = (number), .type = (of)})
#define VARIED(at, numbers, of) \
    (&(struct blocks){.address = (at), .counts = (numbers), .count_size = sizeof *(numbers), .type = (of)})
#define TYPED(at, numbers, of) \
    (&(struct blocks){.address = (at), .counts = (numbers), .count_size = sizeof *(numbers), .types = (of)})

void measure_bcast(struct share *share, const struct blocks *data, int root);
void measure_reduce(struct share *share, const struct blocks *data, int root);
void measure_scatter(struct share *share, const struct blocks *out, const struct blocks *in, int root);
void measure_gather(struct share *share, const struct blocks *out, const struct blocks *in, int root);

void measure_allreduce(struct share *share, const struct blocks *data);
void measure_exscan(struct share *share, const struct blocks *data);
void measure_reduce_scatter(struct share *share, const struct blocks *in);
void measure_allgather(struct share *share, const struct blocks *out, const struct blocks *in);
void measure_alltoall(struct share *share, const struct blocks *out, const struct blocks *in);
void measure_neighbor_allgather(struct share *share, const struct blocks *out, const struct blocks *in);
void measure_neighbor_alltoall(struct share *share, const struct blocks *out, const struct blocks *in);

#endif
