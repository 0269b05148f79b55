#include "libaky/mpi/volumes.h"

#include "libaky/mpi/comms.h"

static MPI_Count count_of(const struct blocks *blocks, int index)
{
    if (!blocks->counts)
        return blocks->count;
    return blocks->count_size == sizeof(int) ? ((const int *)blocks->counts)[index]
                                             : ((const MPI_Count *)blocks->counts)[index];
}

static uint64_t one_block(const struct blocks *blocks, int index)
{
    return buffer_bytes(count_of(blocks, index), blocks->types ? blocks->types[index] : blocks->type);
}

static uint64_t all_blocks(const struct blocks *blocks, int count)
{
    uint64_t bytes = 0;
    MPI_Count elements = blocks->counts ? 0 : blocks->count * count;
    for (int i = 0; blocks->counts && i < count; i++) {
        if (blocks->types)
            bytes += one_block(blocks, i);
        else
            elements += count_of(blocks, i);
    }
    return bytes + buffer_bytes(elements, blocks->type);
}

/* This process's block, which with MPI_IN_PLACE only the other buffer describes. */
static uint64_t own_block(const struct share *share, const struct blocks *own, const struct blocks *all)
{
    return own->address == MPI_IN_PLACE ? one_block(all, share->comm->rank) : one_block(own, 0);
}

enum role {
    ROLE_ROOT,
    ROLE_MEMBER,
    ROLE_NONE, /* In the root's group of an inter-communicator, but not the root. */
};

static enum role set_root(struct share *share, int root)
{
    bool is_root = comm_is_root(share->comm, root);
    int rank = is_root ? comms_own_world_rank() : comm_world_rank(share->comm, root);
    share->record.root = rank < 0 ? RASTRO_NO_ROOT : (uint32_t)rank;
    if (is_root)
        return ROLE_ROOT;
    return root == MPI_PROC_NULL ? ROLE_NONE : ROLE_MEMBER;
}

void measure_bcast(struct share *share, const struct blocks *data, int root)
{
    enum role role = set_root(share, root);
    if (role != ROLE_NONE)
        *(role == ROLE_ROOT ? &share->record.sent : &share->record.received) = one_block(data, 0);
}

void measure_reduce(struct share *share, const struct blocks *data, int root)
{
    enum role role = set_root(share, root);
    uint64_t bytes = role == ROLE_NONE ? 0 : one_block(data, 0);
    share->record.sent = role == ROLE_ROOT && share->comm->inter ? 0 : bytes;
    share->record.received = role == ROLE_ROOT ? bytes : 0;
}

/* Scatter and gather mirror each other: the root has all the blocks, and each member its own. */
static void measure_blocks(struct share *share, int root, const struct blocks *all, uint64_t *all_bytes,
                           const struct blocks *own, uint64_t *own_bytes)
{
    enum role role = set_root(share, root);
    if (role == ROLE_ROOT)
        *all_bytes = all_blocks(all, share->comm->peers);
    if (role == ROLE_MEMBER)
        *own_bytes = one_block(own, 0);
    else if (!share->comm->inter)
        *own_bytes = own_block(share, own, all);
}

void measure_scatter(struct share *share, const struct blocks *out, const struct blocks *in, int root)
{
    measure_blocks(share, root, out, &share->record.sent, in, &share->record.received);
}

void measure_gather(struct share *share, const struct blocks *out, const struct blocks *in, int root)
{
    measure_blocks(share, root, in, &share->record.received, out, &share->record.sent);
}

void measure_allreduce(struct share *share, const struct blocks *data)
{
    share->record.sent = share->record.received = one_block(data, 0);
}

void measure_exscan(struct share *share, const struct blocks *data)
{
    measure_allreduce(share, data);
    if (share->comm->rank == 0)
        share->record.received = 0;
}

void measure_reduce_scatter(struct share *share, const struct blocks *in)
{
    share->record.sent = all_blocks(in, share->comm->size);
    share->record.received = one_block(in, share->comm->rank);
}

void measure_allgather(struct share *share, const struct blocks *out, const struct blocks *in)
{
    share->record.sent = own_block(share, out, in);
    share->record.received = all_blocks(in, share->comm->peers);
}

void measure_alltoall(struct share *share, const struct blocks *out, const struct blocks *in)
{
    share->record.received = all_blocks(in, share->comm->peers);
    share->record.sent =
        out->address == MPI_IN_PLACE ? share->record.received : all_blocks(out, share->comm->peers);
}

/* Each dimension has two blocks, and nothing moves for a neighbour beyond the edge. */
static uint64_t grid_blocks(MPI_Comm comm, const struct blocks *blocks)
{
    int dimensions = 0;
    uint64_t bytes = 0;
    PMPI_Cartdim_get(comm, &dimensions);
    for (int dimension = 0; dimension < dimensions; dimension++) {
        int neighbours[2];
        PMPI_Cart_shift(comm, dimension, 1, &neighbours[0], &neighbours[1]);
        for (int side = 0; side < 2; side++)
            bytes += neighbours[side] == MPI_PROC_NULL ? 0 : one_block(blocks, 2 * dimension + side);
    }
    return bytes;
}

void measure_neighbor_alltoall(struct share *share, const struct blocks *out, const struct blocks *in)
{
    int topology, sources = 0, destinations = 0, weighted;
    PMPI_Topo_test(share->handle, &topology);
    if (topology == MPI_CART) {
        share->record.sent = grid_blocks(share->handle, out);
        share->record.received = grid_blocks(share->handle, in);
        return;
    }
    if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(share->handle, share->comm->rank, &sources);
        destinations = sources;
    } else {
        PMPI_Dist_graph_neighbors_count(share->handle, &sources, &destinations, &weighted);
    }
    share->record.sent = all_blocks(out, destinations);
    share->record.received = all_blocks(in, sources);
}

void measure_neighbor_allgather(struct share *share, const struct blocks *out, const struct blocks *in)
{
    measure_neighbor_alltoall(share, out, in);
    if (share->record.sent)
        share->record.sent = one_block(out, 0);
}
