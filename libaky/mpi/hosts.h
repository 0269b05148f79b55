/* The ranks grouped by host, to measure each host's clock against rank 0's. All calls are collective. */
#ifndef LIBAKY_MPI_HOSTS_H
#define LIBAKY_MPI_HOSTS_H

#include "libaky/mpi/call.h"

struct hosts {
    MPI_Comm world;   /* A copy of MPI_COMM_WORLD, where the program's receives cannot match. */
    MPI_Comm local;   /* The ranks of this host. */
    MPI_Comm leaders; /* The first rank of each host; MPI_COMM_NULL on the others. */
};

void hosts_open(struct hosts *hosts);
void hosts_close(struct hosts *hosts);

/* All ranks of a host get the same sample: zeros on rank 0's host. */
struct clock_sample hosts_compare_clocks(const struct hosts *hosts);

#endif
