#include "libaky/mpi/hosts.h"

#include "libaky/mpi/hash.h"

enum {
    ROUND_TRIPS = 50,
};

void hosts_open(struct hosts *hosts, MPI_Comm everyone, int rank)
{
    MPI_Comm node;
    int local_rank, local_size, size;
    PMPI_Comm_split(everyone, 0, rank, &hosts->world);
    /* Containers on one node may differ in name and clock, and two nodes may have one name. */
    PMPI_Comm_split_type(hosts->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    PMPI_Comm_split(node, (int)(hash_text(tracer.host) & INT_MAX), 0, &hosts->local);
    PMPI_Comm_free(&node);
    PMPI_Comm_rank(hosts->local, &local_rank);
    PMPI_Comm_split(hosts->world, local_rank == 0 ? 0 : MPI_UNDEFINED, 0, &hosts->leaders);
    PMPI_Comm_size(hosts->local, &local_size);
    PMPI_Comm_size(hosts->world, &size);
    hosts->several = local_size < size;
}

void hosts_close(struct hosts *hosts)
{
    if (hosts->leaders != MPI_COMM_NULL)
        PMPI_Comm_free(&hosts->leaders);
    PMPI_Comm_free(&hosts->local);
    PMPI_Comm_free(&hosts->world);
}

/* The answer was read within the round trip, so the shortest trip bounds the error best. */
static struct clock_sample ask_time(MPI_Comm leaders, int parent)
{
    struct clock_sample best = {0};
    uint64_t shortest = UINT64_MAX;
    for (int i = 0; i < ROUND_TRIPS; i++) {
        uint64_t answer, start = platform_time();
        PMPI_Send(&start, 1, MPI_UINT64_T, parent, 0, leaders);
        PMPI_Recv(&answer, 1, MPI_UINT64_T, parent, 0, leaders, MPI_STATUS_IGNORE);
        uint64_t trip = platform_time() - start;
        if (trip < shortest) {
            shortest = trip;
            best = (struct clock_sample){start + trip / 2, answer};
        }
    }
    return best;
}

static void tell_time(MPI_Comm leaders, int child, struct clock_sample own)
{
    for (int i = 0; i < ROUND_TRIPS; i++) {
        uint64_t time;
        PMPI_Recv(&time, 1, MPI_UINT64_T, child, 0, leaders, MPI_STATUS_IGNORE);
        time = platform_time() - own.local + own.reference;
        PMPI_Send(&time, 1, MPI_UINT64_T, child, 0, leaders);
    }
}

/* The number of hosts that know rank 0's time doubles at each step. */
static struct clock_sample spread_time(MPI_Comm leaders)
{
    struct clock_sample own = {0};
    int rank, count;
    PMPI_Comm_rank(leaders, &rank);
    PMPI_Comm_size(leaders, &count);
    for (int known = 1; known < count; known *= 2) {
        if (rank < known && rank + known < count)
            tell_time(leaders, rank + known, own);
        else if (rank >= known && rank < 2 * known)
            own = ask_time(leaders, rank - known);
    }
    return own;
}

struct clock_sample hosts_compare_clocks(const struct hosts *hosts)
{
    struct clock_sample own = {0};
    if (hosts->leaders != MPI_COMM_NULL)
        own = spread_time(hosts->leaders);
    PMPI_Bcast(&own, 2, MPI_UINT64_T, 0, hosts->local);
    return own;
}
