/* A program that knows nothing of libaky, for two ranks. Each line that the tests look for has a label. */
#include <mpi.h>
#include <time.h>

#define NOT_INLINED __attribute__((noinline))

static int token;

static NOT_INLINED void take_quick_answer(void)
{
    MPI_Recv(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* quick receive */
}

static inline __attribute__((always_inline)) void take_slow_answer(void)
{
    MPI_Recv(&token, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* slow receive */
}

static NOT_INLINED void ask(void)
{
    take_quick_answer(); /* ask for the quick */
    take_slow_answer();  /* ask for the slow */
    token++;
}

/* An optimising compiler makes a jump of the last call. */
static NOT_INLINED void answer(void)
{
    MPI_Send(&token, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); /* quick send */
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 20;)
        continue;
    MPI_Send(&token, 1, MPI_INT, 0, 1, MPI_COMM_WORLD); /* slow send */
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank); /* rank */
    for (int turn = 0; turn < 4; turn++) {
        if (rank == 0)
            ask(); /* ask */
        else
            answer(); /* answer */
    }
    MPI_Finalize(); /* finalize */
    return 0;
}
