/* Short runs on two ranks or more, each about one side of the tracer.
 * usage: scenes NAME */
#include <aky.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    THREADS = 3,
    TURNS = 50
};

#define WORLD MPI_COMM_WORLD

static int rank, ranks;
static char *program;

static void sleep_ms(long ms)
{
    struct timespec span = {ms / 1000, ms % 1000 * 1000000};
    nanosleep(&span, NULL);
}

static void ring(void)
{
    int token = 0;
    MPI_Sendrecv_replace(&token, 1, MPI_INT, (rank + 1) % ranks, 0, (rank + ranks - 1) % ranks, 0, WORLD,
                         MPI_STATUS_IGNORE);
}

static void slow_ring(void)
{
    for (int i = 0; i < 5; i++) {
        ring();
        sleep_ms(200);
    }
}

/* Long and quick enough to be timed by the processor's counter. */
static void ping_pong(void)
{
    struct timespec start, now;
    clock_gettime(CLOCK_REALTIME, &start);
    for (int i = 0; i < 20000; i++) {
        ring();
        if (i % 1000 == 0) {
            aky_begin("clock");
            clock_gettime(CLOCK_REALTIME, &now);
            aky_end("clock");
            if (rank == 0)
                printf("%ld\n", (now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec);
            sleep_ms(2);
        }
    }
}

/* Every rank but 0 is left waiting in MPI_Recv. */
static void strand_the_others(void)
{
    int token;
    ring();
    if (rank > 0)
        MPI_Recv(&token, 1, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
    sleep_ms(100);
}

static void aborts(void)
{
    strand_the_others();
    MPI_Abort(WORLD, 7);
}

static void exits(void)
{
    strand_the_others();
    exit(7);
}

static void crashes(void)
{
    strand_the_others();
    raise(SIGSEGV);
}

/* Rank 0 makes the file "ready" for whoever is to send a signal. */
static void hangs(void)
{
    strand_the_others();
    FILE *ready = fopen("ready", "w");
    if (ready)
        fclose(ready);
    sleep_ms(60000);
}

static void many_calls(void)
{
    for (int i = 0; i < 20000; i++)
        MPI_Comm_size(WORLD, &ranks);
    ring();
    printf("rank %d is done\n", rank);
}

static void hits_file_limit(void)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, 20000});
    many_calls();
}

static void forks(void)
{
    ring();
    pid_t child = fork();
    if (child == 0) {
        for (int i = 0; i < 1000; i++)
            aky_counter("child", i);
        exit(0);
    }
    waitpid(child, NULL, 0);
    ring();
}

static void spawns(void)
{
    MPI_Comm other;
    int token = 0;
    MPI_Comm_get_parent(&other);
    if (other == MPI_COMM_NULL) {
        MPI_Comm_spawn(program, (char *[]){"spawns", NULL}, 1, MPI_INFO_NULL, 0, WORLD, &other,
                       MPI_ERRCODES_IGNORE);
        MPI_Send(&token, 1, MPI_INT, 0, 0, other);
    } else {
        for (int i = 0; i < 2; i++)
            MPI_Recv(&token, 1, MPI_INT, MPI_ANY_SOURCE, 0, other, MPI_STATUS_IGNORE);
    }
    ring();
    MPI_Comm_disconnect(&other);
}

/* 5 GiB that all lie in one MiB. A truncated receive spares the time of moving them. */
static void huge(void)
{
    static char block[1 << 20];
    MPI_Datatype repeated;
    MPI_Request request;
    MPI_Type_create_hvector(5 << 10, sizeof block, 0, MPI_CHAR, &repeated);
    MPI_Type_commit(&repeated);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    if (rank == 0) {
        MPI_Isend(block, 1, repeated, 1, 0, WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        MPI_Recv(block, sizeof block, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Type_free(&repeated);
}

/* Cancels a send, then sends another on the same channel. Says whether the library did cancel it. */
static void cancels_send(void)
{
    char out[2] = "", in[2];
    MPI_Request request;
    MPI_Status status;
    int cancelled;
    MPI_Issend(out, 1, MPI_CHAR, rank, 0, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Test(&request, &cancelled, &status);
    if (cancelled)
        MPI_Test_cancelled(&status, &cancelled);
    if (!cancelled) {
        MPI_Recv(in, 2, MPI_CHAR, rank, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Sendrecv(out, 2, MPI_CHAR, rank, 0, in, 2, MPI_CHAR, rank, 0, WORLD, MPI_STATUS_IGNORE);
    printf("%s\n", cancelled ? "cancelled" : "delivered");
}

static MPI_Request posted_by_main[THREADS];

static void *work(void *argument)
{
    int tag = (int)((MPI_Request *)argument - posted_by_main);
    char out[THREADS + 1] = "", in[THREADS + 1];
    for (int turn = 0; turn < TURNS; turn++) {
        MPI_Request requests[2];
        MPI_Irecv(in, sizeof in, MPI_CHAR, MPI_ANY_SOURCE, tag, WORLD, &requests[0]);
        MPI_Isend(out, tag + 1, MPI_CHAR, !rank, tag, WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Send(out, tag + 1, MPI_CHAR, !rank, THREADS + tag, WORLD);
    MPI_Wait(argument, MPI_STATUS_IGNORE);
    return NULL;
}

/* Each thread talks to one thread of the other rank, in messages of a size of their own. */
static void threads(void)
{
    pthread_t workers[THREADS];
    char in[THREADS][THREADS];
    for (int i = 0; i < THREADS; i++) {
        MPI_Irecv(in[i], THREADS, MPI_CHAR, !rank, THREADS + i, WORLD, &posted_by_main[i]);
        pthread_create(&workers[i], NULL, work, &posted_by_main[i]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i], NULL);
}

/* Calls that Akypuera's tracer does not know, some of which call MPI themselves. */
static void other_calls(void)
{
    MPI_File file;
    MPI_Win window;
    MPI_Request request;
    int *cell, sum;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank * (MPI_Offset)sizeof rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    /* MPICH 4.0 misplaces the data of a window of only 4 bytes. */
    MPI_Win_allocate(64, sizeof *cell, MPI_INFO_NULL, WORLD, (void *)&cell, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, !rank, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Iallreduce(cell, &sum, 1, MPI_INT, MPI_SUM, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_free(&window);
    MPI_Pcontrol(1);
    PMPI_Bcast(&sum, 1, MPI_INT, 0, WORLD);
    printf("sum %d\n", sum);
}

static void *probe_in_thread(void *name)
{
    aky_begin(name);
    aky_end(name);
    return NULL;
}

/* More than a small buffer holds, and a thread that ends before the rank is known. */
static void probe_before_init(void)
{
    pthread_t thread;
    aky_begin("main");
    for (int i = 0; i < 500; i++)
        probe_in_thread("setup");
    pthread_create(&thread, NULL, probe_in_thread, "helper");
    pthread_join(thread, NULL);
}

static const struct scene {
    const char *name;
    void (*play)(void);
} scenes[] = {
    {"ring", ring},
    {"ping_pong", ping_pong},
    {"slow_ring", slow_ring},
    {"aborts", aborts},
    {"exits", exits},
    {"crashes", crashes},
    {"hangs", hangs},
    {"forks", forks},
    {"many_calls", many_calls},
    {"hits_file_limit", hits_file_limit},
    {"spawns", spawns},
    {"huge", huge},
    {"cancels_send", cancels_send},
    {"threads", threads},
    {"early_probes", ring},
    {"other_calls", other_calls},
};

int main(int argc, char **argv)
{
    const struct scene *scene = scenes, *end = scenes + sizeof scenes / sizeof *scenes;
    while (argc == 2 && scene < end && strcmp(scene->name, argv[1]) != 0)
        scene++;
    if (argc != 2 || scene == end)
        return 2;
    int started, level, early = strcmp(scene->name, "early_probes") == 0;
    program = argv[0];
    if (early)
        probe_before_init();
    MPI_Initialized(&started);
    MPI_Init_thread(&argc, &argv, scene->play == threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    scene->play();
    MPI_Finalize();
    if (early)
        aky_end("main");
    return 0;
}
