/* The loops that bench/tracer.sh times, on one rank. Prints nanoseconds of CPU time for each turn, as the
 * median of several rounds, and the peak memory in KiB.
 * usage: tracer call TURNS     two clock_gettime calls, then MPI_Comm_rank, in alternate rounds
 *        tracer message TURNS  MPI_Irecv + MPI_Send + MPI_Wait
 *        tracer poll TURNS     MPI_Testany over 10,000 receives, none of which has a message */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum {
    ROUNDS = 9,
    POLLED = 10000,
};

static void read_clock_twice(long turns)
{
    struct timespec now;
    for (long i = 0; i < turns; i++) {
        clock_gettime(CLOCK_REALTIME, &now);
        clock_gettime(CLOCK_REALTIME, &now);
    }
}

static void ask_rank(long turns)
{
    int rank;
    for (long i = 0; i < turns; i++)
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
}

static void send_to_self(long turns)
{
    double out = 1, in;
    for (long i = 0; i < turns; i++) {
        MPI_Request request;
        MPI_Irecv(&in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
        MPI_Send(&out, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static MPI_Request polled[POLLED];

static void poll_requests(long turns)
{
    int index, done;
    for (long i = 0; i < turns; i++)
        MPI_Testany(POLLED, polled, &index, &done, MPI_STATUS_IGNORE);
}

/* Of all threads, so that what a tracer does in the background counts. */
static double cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_a_turn(void (*loop)(long), long turns)
{
    double start = cpu_nanoseconds();
    loop(turns);
    return (cpu_nanoseconds() - start) / (double)turns;
}

static int compare(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median(double *values)
{
    qsort(values, ROUNDS, sizeof *values, compare);
    return values[ROUNDS / 2];
}

int main(int argc, char **argv)
{
    long turns = argc == 3 ? strtol(argv[2], NULL, 10) / ROUNDS : 0;
    if (turns <= 0) {
        fprintf(stderr, "usage: tracer call|message|poll TURNS\n");
        return 2;
    }
    void (*loop)(long) = strcmp(argv[1], "call") == 0 ? ask_rank : send_to_self;
    int receives = strcmp(argv[1], "poll") == 0 ? POLLED : 0;
    double clocks[ROUNDS], calls[ROUNDS];
    MPI_Init(&argc, &argv);
    for (int i = 0; i < receives; i++)
        MPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &polled[i]);
    for (int round = 0; round < ROUNDS; round++) {
        clocks[round] = time_a_turn(read_clock_twice, turns);
        calls[round] = time_a_turn(receives ? poll_requests : loop, turns);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("turn %.1f clocks %.1f peak %ld\n", median(calls), median(clocks), usage.ru_maxrss);
    for (int i = 0; i < receives; i++)
        MPI_Send(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    MPI_Waitall(receives, polled, MPI_STATUSES_IGNORE);
    MPI_Finalize();
    return 0;
}
