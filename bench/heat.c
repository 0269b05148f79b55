/* usage: heat STEPS. Heat spreads along a ring of ranks. The benchmark has SimGrid trace this program. */
#include <mpi.h>
#include <stdlib.h>

enum {
    CELLS = 64,
    STEPS_PER_CHECK = 10
};

/* The first and the last cell are copies of the neighbours' edges. */
static void exchange_edges(double *cells, int left, int right)
{
    MPI_Request requests[2];
    MPI_Irecv(&cells[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&cells[CELLS + 1], 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Send(&cells[CELLS], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD);
    MPI_Send(&cells[1], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

/* Returns the heat in this rank's cells. */
static double spread(double *cells)
{
    double before = cells[0], heat = 0;
    for (int i = 1; i <= CELLS; i++) {
        double own = cells[i];
        heat += cells[i] = (before + 2 * own + cells[i + 1]) / 4;
        before = own;
    }
    return heat;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    double cells[CELLS + 2] = {[1] = rank};
    for (long step = 0, steps = argc > 1 ? strtol(argv[1], NULL, 10) : 0; step < steps; step++) {
        exchange_edges(cells, (rank + ranks - 1) % ranks, (rank + 1) % ranks);
        double heat = spread(cells);
        if (step % STEPS_PER_CHECK == 0)
            MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
