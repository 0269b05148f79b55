/* The ranks grouped by host, to measure each host's clock against rank 0's. All calls are collective. */
#ifndef LIBAKY_MPI_HOSTS_H
#define LIBAKY_MPI_HOSTS_H

#include "libaky/mpi/call.h"

struct hosts {
    MPI_Comm world;   /* All the ranks, where the program's receives cannot match. */
    MPI_Comm local;   /* The ranks of this host. */
    MPI_Comm leaders; /* The first rank of each host; MPI_COMM_NULL on the others. */
    bool several;
};

/* `everyone` has all the ranks of the world, in any order, and `rank` is this one's in the world. */
void hosts_open(struct hosts *hosts, MPI_Comm everyone, int rank);
void hosts_close(struct hosts *hosts);

/* All ranks of a host get the same sample: zeros on rank 0's host. */
struct clock_sample hosts_compare_clocks(const struct hosts *hosts);

#endif
