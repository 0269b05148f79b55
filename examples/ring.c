/* Each rank computes, then passes a block to the next one. ring.f90 is the same in Fortran.
 *
 *     mpicc ring.c -o ring -laky
 *     AKY_DIR=trace mpirun -n 4 ./ring
 *     rst2paje trace -O ring.paje && vite ring.paje
 *
 * The probes of aky.h are optional: libaky traces the MPI calls of a program that has none. */
#include <aky.h>
#include <mpi.h>
#include <stdio.h>

enum {
    CELLS = 1000,
    STEPS = 5
};

static double smooth(double *cells, int sweeps)
{
    aky_begin("smooth");
    for (int sweep = 0; sweep < sweeps; sweep++)
        for (int i = 1; i < CELLS - 1; i++)
            cells[i] = (cells[i - 1] + cells[i + 1]) / 2;
    aky_end("smooth");
    return cells[CELLS / 2];
}

int main(int argc, char **argv)
{
    double cells[CELLS] = {1}, incoming[CELLS], total = 0;
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    for (int step = 0; step < STEPS; step++) {
        MPI_Request request;
        MPI_Irecv(incoming, CELLS, MPI_DOUBLE, (rank + ranks - 1) % ranks, step, MPI_COMM_WORLD, &request);
        double middle = smooth(cells, 200 * (rank + 1));
        MPI_Send(cells, CELLS, MPI_DOUBLE, (rank + 1) % ranks, step, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        cells[CELLS - 1] = incoming[1];
        aky_counter("middle", middle);
        MPI_Reduce(&middle, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("total %g\n", total);
    MPI_Finalize();
    return 0;
}
