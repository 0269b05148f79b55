/* Passes 100 integers five times around the ranks. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, size, token[100] = {0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int lap = 0; lap < 5; lap++) {
        if (rank == 0)
            MPI_Send(token, 100, MPI_INT, 1, lap, MPI_COMM_WORLD);
        MPI_Recv(token, 100, MPI_INT, (rank + size - 1) % size, lap, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank != 0)
            MPI_Send(token, 100, MPI_INT, (rank + 1) % size, lap, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
