/* Every collective on three ranks, in the form that -DFORM says: 0 blocking, 1 non-blocking, 2 persistent,
 * 3 with large counts. Arguments that MPI ignores are invalid, so that a tracer which reads them fails. */
#include <mpi.h>
#include <stdio.h>

#ifndef FORM
#define FORM 0
#endif

#if FORM == 0
#define RUN(blocking, started, ...) MPI_##blocking(__VA_ARGS__)
#elif FORM == 1
static MPI_Request request;
#define RUN(blocking, started, ...) \
    (MPI_##started(__VA_ARGS__, &request), MPI_Wait(&request, MPI_STATUS_IGNORE))
#elif FORM == 2
static MPI_Request request;
#define RUN(blocking, started, ...)                                                    \
    (MPI_##blocking##_init(__VA_ARGS__, MPI_INFO_NULL, &request), MPI_Start(&request), \
     MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_Request_free(&request))
#else
#define MPI_Barrier_c MPI_Barrier
#define RUN(blocking, started, ...) MPI_##blocking##_c(__VA_ARGS__)
#endif

#if FORM == 3
typedef MPI_Count count;
typedef MPI_Aint offset;
#else
typedef int count;
typedef int offset;
#endif

#define WORLD MPI_COMM_WORLD
#define NO_TYPE MPI_DATATYPE_NULL

static int rank, out[64], in[64];
static const count rising[] = {1, 2, 3};
static const offset places[] = {0, 16, 32};

static void rooted(void)
{
    int root = rank == 1;
    RUN(Bcast, Ibcast, out, 2, MPI_INT, 1, WORLD);
    RUN(Reduce, Ireduce, out, root ? in : NULL, 3, MPI_INT, MPI_SUM, 1, WORLD);
    RUN(Scatter, Iscatter, out, root ? 4 : 99, MPI_INT, in, 4, MPI_INT, 1, WORLD);
    RUN(Gather, Igather, root ? MPI_IN_PLACE : out, root ? 99 : 5, MPI_INT, in, root ? 5 : 99, MPI_INT, 1,
        WORLD);
    RUN(Scatterv, Iscatterv, out, root ? rising : NULL, places, MPI_INT, root ? MPI_IN_PLACE : in,
        root ? 99 : rank + 1, MPI_INT, 1, WORLD);
    RUN(Gatherv, Igatherv, out, rank + 1, MPI_INT, in, root ? rising : NULL, places, MPI_INT, 1, WORLD);
}

static void everyone(void)
{
    const count own[] = {rank + 1, rank + 1, rank + 1}, ones[] = {1, 1, 1};
    const MPI_Datatype types[] = {MPI_CHAR, MPI_SHORT, MPI_INT},
                       same[] = {types[rank], types[rank], types[rank]};
    RUN(Barrier, Ibarrier, WORLD);
    RUN(Allreduce, Iallreduce, MPI_IN_PLACE, in, 6, MPI_INT, MPI_SUM, WORLD);
    RUN(Scan, Iscan, out, in, 7, MPI_INT, MPI_SUM, WORLD);
    RUN(Exscan, Iexscan, out, in, 8, MPI_INT, MPI_SUM, WORLD);
    RUN(Reduce_scatter, Ireduce_scatter, out, in, rising, MPI_INT, MPI_SUM, WORLD);
    RUN(Reduce_scatter_block, Ireduce_scatter_block, out, in, 2, MPI_INT, MPI_SUM, WORLD);
    RUN(Allgather, Iallgather, out, 3, MPI_INT, in, 3, MPI_INT, WORLD);
    RUN(Allgatherv, Iallgatherv, MPI_IN_PLACE, 0, NO_TYPE, in, rising, places, MPI_INT, WORLD);
    RUN(Alltoall, Ialltoall, MPI_IN_PLACE, 0, NO_TYPE, in, 5, MPI_INT, WORLD);
    RUN(Alltoallv, Ialltoallv, out, rising, places, MPI_INT, in, own, places, MPI_INT, WORLD);
    RUN(Alltoallw, Ialltoallw, out, ones, places, types, in, ones, places, same, WORLD);
}

/* A line of the three ranks, and a graph in which rank 0 sends to the others. */
static void neighbours(void)
{
    MPI_Comm line, fan;
    const count twos[] = {2, 2}, rightward_out[] = {0, 3}, rightward_in[] = {3, 0};
    const MPI_Datatype shorts[] = {MPI_SHORT, MPI_SHORT};
    const MPI_Aint bytes[] = {0, 16};
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
    MPI_Dist_graph_create_adjacent(WORLD, rank > 0, (int[]){0}, (int[]){1}, rank ? 0 : 2, (int[]){1, 2},
                                   (int[]){1, 1}, MPI_INFO_NULL, 0, &fan);
    RUN(Neighbor_allgather, Ineighbor_allgather, out, 1, MPI_INT, in, 1, MPI_INT, line);
    RUN(Neighbor_allgatherv, Ineighbor_allgatherv, out, 2, MPI_INT, in, twos, places, MPI_INT, fan);
    RUN(Neighbor_alltoall, Ineighbor_alltoall, out, 3, MPI_INT, in, 3, MPI_INT, fan);
    RUN(Neighbor_alltoallv, Ineighbor_alltoallv, out, rightward_out, places, MPI_INT, in, rightward_in,
        places, MPI_INT, line);
    RUN(Neighbor_alltoallw, Ineighbor_alltoallw, out, twos, bytes, shorts, in, twos, bytes, shorts, line);
}

/* Rank 0 alone, the other two in reverse, and an inter-communicator between those whose root is rank 2. */
static void parts(void)
{
    MPI_Comm part, inter;
    int root = (int[]){0, MPI_PROC_NULL, MPI_ROOT}[rank];
    MPI_Comm_split(WORLD, rank > 0, -rank, &part);
    MPI_Intercomm_create(part, 0, WORLD, rank ? 0 : 2, 0, &inter);
    RUN(Bcast, Ibcast, out, 9, MPI_INT, 0, part);
    RUN(Gather, Igather, out, 10, MPI_INT, in, 10, MPI_INT, root, inter);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    rooted();
    everyone();
    neighbours();
    parts();
    return MPI_Finalize();
}
