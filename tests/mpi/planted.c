/* usage: planted CAUSE. One rank spends too long in one function, which holds up the others in that way. */
#include <aky.h>
#include <mpi.h>
#include <string.h>
#include <time.h>

static void work(const char *name, long milliseconds)
{
    aky_begin(name);
    nanosleep(&(struct timespec){0, milliseconds * 1000000}, NULL);
    aky_end(name);
}

static void communicate(const char *cause, int rank, int slow)
{
    int in = rank, out = 0;
    MPI_Request request;
    if (!strcmp(cause, "barrier")) {
        MPI_Barrier(MPI_COMM_WORLD);
    } else if (!strcmp(cause, "all_to_all")) {
        MPI_Allreduce(&in, &out, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    } else if (!strcmp(cause, "late_broadcast")) {
        MPI_Bcast(&in, 1, MPI_INT, slow, MPI_COMM_WORLD);
    } else if (!strcmp(cause, "late_sender") && rank == slow) {
        MPI_Send(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    } else if (!strcmp(cause, "late_sender") && rank == 0) {
        MPI_Irecv(&out, 1, MPI_INT, slow, 0, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (!strcmp(cause, "late_receiver") && rank == slow) {
        MPI_Recv(&out, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (!strcmp(cause, "late_receiver") && rank == 0) {
        MPI_Ssend(&in, 1, MPI_INT, slow, 0, MPI_COMM_WORLD);
    } else if (!strcmp(cause, "early_reduce")) {
        MPI_Reduce(&in, &out, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    work("setup", 5);
    work("force", rank == size - 1 ? 500 : 5);
    aky_begin("exchange");
    communicate(argv[1], rank, size - 1);
    aky_end("exchange");
    MPI_Finalize();
    return 0;
}
