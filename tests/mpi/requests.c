/* Runs on two ranks in which a request, a failure or the end of MPI could mislead or stall a tracer.
 * As in messages.c, a region "SENDER>SIZE" promises a message that ends inside it.
 * usage: requests NAME */
#include "scene.h"

#include <stdio.h>
#include <time.h>

enum {
    LARGE = 100000, /* Not sent until the receive is posted. */
    MANY = 1000,
};

static int rank;
static char out[LARGE], in[LARGE];

static void receive(const char *promise, int tag)
{
    TAKES(promise, MPI_Recv(in, LARGE, MPI_CHAR, 0, tag, WORLD, MPI_STATUS_IGNORE));
}

/* Open MPI replaces the handle at each start but the first. */
static void restarts_buffered_send(void)
{
    static char space[3 * (LARGE + MPI_BSEND_OVERHEAD)];
    MPI_Request request;
    if (rank == 0) {
        MPI_Buffer_attach(space, sizeof space);
        MPI_Bsend_init(out, LARGE, MPI_CHAR, 1, 0, WORLD, &request);
        for (int i = 0; i < 3; i++) {
            MPI_Startall(1, &request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        }
        MPI_Request_free(&request);
    }
    MPI_Barrier(WORLD);
    for (int i = 0; rank == 1 && i < 3; i++)
        receive("0>100000", 0);
}

/* Each rank has every kind refused, then they make a good call of each kind. */
static void fails_collectives(void)
{
    int refused = 0;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    for (int count = -1; count <= 8; count += 9) {
        refused += MPI_Bcast(in, count, MPI_CHAR, 0, WORLD) != MPI_SUCCESS;
        refused += MPI_Scatter(out, count, MPI_CHAR, in, count, MPI_CHAR, 0, WORLD) != MPI_SUCCESS;
        refused += MPI_Gather(out, count, MPI_CHAR, in, count, MPI_CHAR, 0, WORLD) != MPI_SUCCESS;
        refused +=
            MPI_Reduce(out, in, 8, MPI_BYTE, count < 0 ? MPI_OP_NULL : MPI_BOR, 0, WORLD) != MPI_SUCCESS;
    }
    printf("%d refused\n", refused);
}

/* Small sends share one handle. They are ended from the last to the first, each by a call of its own. */
static void ends_sends(void)
{
    static MPI_Request requests[MANY];
    for (int i = 0; i < MANY; i++) {
        if (rank == 0)
            MPI_Isend(out, 1, MPI_CHAR, 1, 0, WORLD, &requests[i]);
        else
            MPI_Irecv(&in[i], 1, MPI_CHAR, 0, 0, WORLD, &requests[i]);
    }
    for (int i = MANY - 1, index; i >= MANY / 2; i--)
        MPI_Waitany(1, &requests[i], &index, MPI_STATUS_IGNORE);
    for (int done = 0, index = 0; !done || index != MPI_UNDEFINED;)
        MPI_Testany(MANY, requests, &index, &done, MPI_STATUS_IGNORE);
}

static void disconnects(void)
{
    MPI_Comm comm;
    MPI_Request request;
    MPI_Comm_dup(WORLD, &comm);
    if (rank == 1) {
        MPI_Irecv(in, 4, MPI_CHAR, 0, 0, comm, &request);
        MPI_Request_free(&request);
    }
    MPI_Barrier(WORLD);
    if (rank == 0) {
        /* Rank 1 should be in MPI_Comm_disconnect by then. */
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        MPI_Ssend(out, 4, MPI_CHAR, 1, 0, comm);
    }
    MPI_Comm_disconnect(&comm);
    MPI_Barrier(WORLD);
}

static int send_last(MPI_Comm comm, int keyval, void *value, void *extra)
{
    (void)comm, (void)keyval, (void)value, (void)extra;
    return MPI_Send(out, 5, MPI_CHAR, 1, 0, WORLD);
}

/* Rank 1 does not come to MPI_Finalize until a callback in that of rank 0 has run. */
static void sends_in_finalize(void)
{
    int keyval;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, send_last, &keyval, NULL);
    if (rank == 0)
        MPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
    else
        receive("0>5", 0);
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        SCENE(restarts_buffered_send),
        SCENE(fails_collectives),
        SCENE(ends_sends),
        SCENE(disconnects),
        SCENE(sends_in_finalize),
        {0},
    };
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    play(scenes, argv[1]);
    return MPI_Finalize();
}
