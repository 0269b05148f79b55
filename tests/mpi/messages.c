/* Sends messages in every way that MPI has, on three ranks. Each has a size of its own, and the call that
 * completes it is inside a region that lists "SENDER>SIZE", so the trace says which arrows are right.
 * usage: messages [simulated] */
#include "scene.h"

#include <stdio.h>

enum {
    ROOM = 4096,
    MANY = 100
};

static int rank, simulated;
static char out[ROOM], in[MANY][ROOM];

static void require(int condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "rank %d: %s\n", rank, what);
        MPI_Abort(WORLD, 3);
    }
}

static void send(int size, int peer, int tag, MPI_Comm comm)
{
    MPI_Send(out, size, MPI_CHAR, peer, tag, comm);
}

static MPI_Request start_send(int size, int peer, int tag, MPI_Comm comm)
{
    MPI_Request request;
    MPI_Isend(out, size, MPI_CHAR, peer, tag, comm, &request);
    return request;
}

/* Returns a copy of the handle that the library filled in. */
static MPI_Request post(int slot, int peer, int tag, MPI_Comm comm)
{
    MPI_Request request;
    MPI_Irecv(in[slot], ROOM, MPI_CHAR, peer, tag, comm, &request);
    return request;
}

static void take(int sender, int size, MPI_Request request)
{
    char arrow[32];
    MPI_Status status;
    int count;
    snprintf(arrow, sizeof arrow, "%d>%d", sender, size);
    TAKES(arrow, MPI_Wait(&request, &status));
    MPI_Get_count(&status, MPI_CHAR, &count);
    require(count == size, "MPI matched another message than the test expects");
}

static void receive(const char *arrow, int peer, int tag, MPI_Comm comm)
{
    TAKES(arrow, MPI_Recv(in[0], ROOM, MPI_CHAR, peer, tag, comm, MPI_STATUS_IGNORE));
}

static void send_modes(void)
{
    static char space[2 * ROOM];
    MPI_Request requests[3];
    if (rank == 1)
        for (int i = 0; i < 2; i++)
            requests[i] = post(i + 1, 0, 1, WORLD);
    MPI_Barrier(WORLD);
    if (rank == 0) {
        void *detached;
        int size;
        MPI_Buffer_attach(space, sizeof space);
        MPI_Rsend(out, 1, MPI_CHAR, 1, 1, WORLD);
        MPI_Irsend(out, 2, MPI_CHAR, 1, 1, WORLD, &requests[0]);
        MPI_Ssend(out, 3, MPI_CHAR, 1, 0, WORLD);
        MPI_Bsend(out, 4, MPI_CHAR, 1, 0, WORLD);
        MPI_Issend(out, 5, MPI_CHAR, 1, 0, WORLD, &requests[1]);
        MPI_Ibsend(out, 6, MPI_CHAR, 1, 0, WORLD, &requests[2]);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        MPI_Buffer_detach(&detached, &size);
    } else if (rank == 1) {
        for (int size = 3; size <= 6; size++)
            take(0, size, post(0, 0, 0, WORLD));
        take(0, 2, requests[1]);
        take(0, 1, requests[0]);
    }
}

static void tags_and_wildcards(void)
{
    if (rank == 0) {
        MPI_Request requests[] = {start_send(10, 2, 7, WORLD), start_send(11, 2, 65536 + 7, WORLD),
                                  start_send(12, 2, 8, WORLD)};
        for (int i = 0; i < 3; i++)
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        send(13, 2, 9, WORLD);
    } else {
        receive("0>12", MPI_ANY_SOURCE, 8, WORLD);
        receive("0>11", 0, 65536 + 7, WORLD);
        take(1, 13, post(0, MPI_ANY_SOURCE, 9, WORLD));
        take(0, 10, post(0, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD));
    }
}

static void poll_test(MPI_Request *request)
{
    for (int done = 0; !done;)
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
}

static void poll_any(MPI_Request *pair)
{
    for (int done = 0, index; !done;)
        MPI_Testany(2, pair, &index, &done, MPI_STATUS_IGNORE);
}

static void poll_all(MPI_Request *pair)
{
    for (int done = 0; !done;)
        MPI_Testall(2, pair, &done, MPI_STATUSES_IGNORE);
}

static void poll_some(MPI_Request *pair)
{
    for (int count = 0, indices[2]; count <= 0;)
        MPI_Testsome(2, pair, &count, indices, MPI_STATUSES_IGNORE);
}

static void poll_status(MPI_Request request)
{
    for (int done = 0; !done;)
        MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
}

/* One channel, completed in the reverse order of posting. */
static void every_completion(void)
{
    if (rank == 0)
        for (int size = 20; size < 27; size++)
            send(size, 1, 0, WORLD);
    if (rank != 1)
        return;
    MPI_Request pairs[7][2];
    int index, count, indices[2];
    for (int i = 0; i < 7; i++) {
        pairs[i][0] = MPI_REQUEST_NULL;
        pairs[i][1] = post(i, MPI_ANY_SOURCE, 0, WORLD);
    }
    TAKES("0>26", poll_test(&pairs[6][1]));
    TAKES("0>25", poll_any(pairs[5]));
    TAKES("0>24", poll_all(pairs[4]));
    TAKES("0>23", poll_some(pairs[3]));
    TAKES("0>22", MPI_Waitany(2, pairs[2], &index, MPI_STATUS_IGNORE));
    TAKES("0>21", MPI_Waitsome(2, pairs[1], &count, indices, MPI_STATUSES_IGNORE));
    TAKES("0>20", MPI_Waitall(2, pairs[0], MPI_STATUSES_IGNORE));
    MPI_Waitany(2, pairs[0], &index, MPI_STATUS_IGNORE);
}

static void many_requests(void)
{
    MPI_Request requests[MANY];
    char arrows[8 * MANY] = "";
    if (rank == 1)
        return;
    for (int i = 0; i < MANY; i++) {
        requests[i] = rank == 0 ? start_send(200 + i, 2, i % 3, WORLD) : post(i, 0, i % 3, WORLD);
        sprintf(arrows + strlen(arrows), "0>%d ", 200 + i);
    }
    TAKES(rank == 0 ? "sends" : arrows, MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE));
}

static void exchanges(void)
{
    static const char *const shifted[] = {"nothing", "0>30", "1>31"}, *const ring[] = {"2>33", "0>33",
                                                                                       "1>33"};
    int next = rank == 2 ? MPI_PROC_NULL : rank + 1, last = rank == 0 ? MPI_PROC_NULL : rank - 1;
    TAKES(shifted[rank], MPI_Sendrecv(out, 30 + rank, MPI_CHAR, next, 0, in[0], ROOM, MPI_CHAR, last, 0,
                                      WORLD, MPI_STATUS_IGNORE));
    TAKES(ring[rank], MPI_Sendrecv_replace(in[0], 33, MPI_CHAR, (rank + 1) % 3, 1, (rank + 2) % 3, 1, WORLD,
                                           MPI_STATUS_IGNORE));
    MPI_Request requests[] = {post(0, MPI_PROC_NULL, 0, WORLD), start_send(34, MPI_PROC_NULL, 0, WORLD)};
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    send(35, MPI_PROC_NULL, 0, WORLD);
    receive("nothing", MPI_PROC_NULL, 0, WORLD);
    requests[0] = start_send(36 + rank, 0, 0, MPI_COMM_SELF);
    take(rank, 36 + rank, post(0, 0, 0, MPI_COMM_SELF));
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

/* SimGrid 3.32 can abort when a short standard send is started again, traced or not. */
static void persistent(void)
{
    MPI_Request requests[2];
    if (rank == 2)
        return;
    for (int i = 0; i < 2; i++) {
        if (rank == 0)
            (i || simulated ? MPI_Ssend_init : MPI_Send_init)(out, 40 + i, MPI_CHAR, 1, 0, WORLD,
                                                              &requests[i]);
        else
            MPI_Recv_init(in[i], ROOM, MPI_CHAR, i ? MPI_ANY_SOURCE : 0, 0, WORLD, &requests[i]);
    }
    for (int round = 0; round < 2; round++) {
        MPI_Start(&requests[rank ? round : 0]);
        MPI_Start(&requests[rank ? !round : 1]);
        if (rank == 1) {
            take(0, 41, requests[!round]);
            take(0, 40, requests[round]);
        }
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Startall(2, requests);
    TAKES(rank ? "0>40 0>41" : "sends", MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void cancellation(void)
{
    if (rank == 1) {
        MPI_Request request = post(0, 0, 5, WORLD);
        MPI_Cancel(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
    if (rank == 0)
        send(50, 1, 5, WORLD);
    else if (rank == 1)
        receive("0>50", 0, 5, WORLD);
}

/* Rank 0 sends with one tag on each communicator, and rank 1 receives in the reverse order. */
static void cross(int size, const MPI_Comm *comms, const int *peers, int count)
{
    MPI_Request requests[MANY];
    for (int i = 0; i < count; i++) {
        int last = count - 1 - i;
        if (rank == 0)
            requests[i] = start_send(size + i, peers[i], 0, comms[i]);
        else if (rank == 1)
            take(0, size + last, post(0, MPI_ANY_SOURCE, 0, comms[last]));
    }
    if (rank == 0)
        MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

static void communicators(void)
{
    MPI_Comm comms[6] = {WORLD}, lonely;
    MPI_Comm_dup(WORLD, &comms[1]);
    MPI_Comm_split(WORLD, rank == 0 ? 0 : MPI_UNDEFINED, 0, &lonely);
    MPI_Comm_dup(WORLD, &comms[2]);
    MPI_Comm_split(WORLD, rank / 2, -rank, &comms[3]);
    MPI_Comm_dup(comms[3], &comms[4]);
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &comms[5]);
    cross(60, comms, (int[]){1, 1, 1, 0, 0, 1}, 6);
    for (int i = 1; i < 6; i++)
        MPI_Comm_free(&comms[i]);
    if (rank == 0)
        MPI_Comm_free(&lonely);

    /* The new handle is likely to be one that was just freed. */
    MPI_Comm_split(WORLD, 0, (rank + 1) % 3, &comms[1]);
    cross(66, comms, (int[]){1, 2}, 2);
    MPI_Comm_free(&comms[1]);
}

static void rarer_communicators(void)
{
    MPI_Comm comms[8], half;
    MPI_Request requests[2];
    MPI_Group world, pair;
    MPI_Comm_idup(WORLD, &comms[0], &requests[0]);
    MPI_Comm_idup(WORLD, &comms[1], &requests[1]);
    MPI_Wait(&requests[rank % 2], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[!(rank % 2)], MPI_STATUS_IGNORE);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 2, (int[]){1, 0}, &pair);
    for (int i = 2; rank < 2 && i < 4; i++)
        MPI_Comm_create_group(WORLD, pair, 0, &comms[i]);
    MPI_Comm_split(WORLD, rank > 0, -rank, &half);
    for (int i = 4; i < 6; i++)
        MPI_Intercomm_create(half, 0, WORLD, rank ? 0 : 2, 0, &comms[i]);
    MPI_Comm_dup(comms[4], &comms[6]);
    MPI_Intercomm_merge(comms[4], rank == 0, &comms[7]);
    cross(70, comms, (int[]){1, 1, 0, 0, 1, 1, 1, 1}, 8);

    if (rank == 0) {
        send(78, 1, 0, comms[5]);
    } else if (rank == 1) {
        requests[0] = post(0, MPI_ANY_SOURCE, 0, comms[5]);
        MPI_Comm_free(&comms[5]);
        take(0, 78, requests[0]);
    }
    if (rank != 1)
        MPI_Comm_free(&comms[5]);
    MPI_Bcast(in[0], 3001, MPI_CHAR, rank == 0 ? MPI_ROOT : 0, comms[4]);
    MPI_Gather(out, 3002, MPI_CHAR, in, 3002, MPI_CHAR, (int[]){1, MPI_ROOT, MPI_PROC_NULL}[rank], comms[4]);
}

static void matched_probes(void)
{
    MPI_Message first, second, none;
    MPI_Request request;
    if (rank == 0)
        for (int size = 80; size < 83; size++)
            send(size, 1, 0, WORLD);
    if (rank != 1)
        return;
    MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &first, MPI_STATUS_IGNORE);
    for (int found = 0; !found;)
        MPI_Improbe(0, 0, WORLD, &found, &second, MPI_STATUS_IGNORE);
    receive("0>82", 0, 0, WORLD);
    MPI_Imrecv(in[1], ROOM, MPI_CHAR, &second, &request);
    take(0, 81, request);
    TAKES("0>80", MPI_Mrecv(in[0], ROOM, MPI_CHAR, &first, MPI_STATUS_IGNORE));
    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &none, MPI_STATUS_IGNORE);
    MPI_Mrecv(in[0], ROOM, MPI_CHAR, &none, MPI_STATUS_IGNORE);
}

static void unusual_ends(void)
{
    MPI_Request request;
    if (rank == 1) {
        request = post(5, MPI_ANY_SOURCE, 0, WORLD);
        MPI_Request_free(&request);
        require(request == MPI_REQUEST_NULL, "a freed request is not null");
        /* Its message may be noticed after any call from here on. */
        aky_begin("0>90");
    }
    MPI_Barrier(WORLD);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    if (rank == 0) {
        request = start_send(90, 1, 0, WORLD);
        MPI_Request_free(&request);
        require(MPI_Send(out, -1, MPI_CHAR, 1, 0, WORLD) != MPI_SUCCESS, "a negative count went through");
        for (int size = 91; size < 95; size++)
            send(size, 1, 0, WORLD);
    } else if (rank == 1) {
        TAKES("0>91", poll_status(request = post(0, 0, 0, WORLD)));
        aky_end("0>90");
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        TAKES("0>92", MPI_Recv(in[0], 1, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE));
        MPI_Irecv(in[0], 1, MPI_CHAR, 0, 0, WORLD, &request);
        TAKES("0>93", MPI_Waitall(1, &request, MPI_STATUSES_IGNORE));
        receive("0>94", 0, 0, WORLD);
    }
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

/* Rank 0 is the root on two communicators with different members. */
static void collectives(void)
{
    for (int partner = 1; partner <= 2; partner++) {
        MPI_Comm pair;
        int size = 1000 * partner;
        MPI_Comm_split(WORLD, rank == 0 || rank == partner, -rank, &pair);
        if (rank == 0 || rank == partner) {
            MPI_Bcast(in[0], size + 1, MPI_CHAR, 1, pair);
            MPI_Scatter(in[0], size + 2, MPI_CHAR, in[2], size + 2, MPI_CHAR, 1, pair);
            MPI_Gather(out, size / 4 + 1, MPI_INT, in[0], size / 4 + 1, MPI_INT, 1, pair);
            MPI_Reduce(out, in[0], size / 4 + 2, MPI_INT, MPI_MAX, 1, pair);
        } else {
            MPI_Bcast(in[0], 1, MPI_CHAR, 0, pair);
        }
        MPI_Comm_free(&pair);
    }
}

int main(int argc, char **argv)
{
    void (*const steps[])(void) = {
        send_modes,   tags_and_wildcards, every_completion, many_requests,       exchanges,      persistent,
        cancellation, communicators,      collectives,      rarer_communicators, matched_probes, unusual_ends,
    };
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    simulated = argc > 1;
    /* SMPI lacks what the last three need. */
    size_t count = sizeof steps / sizeof *steps - (simulated ? 3 : 0);
    for (size_t i = 0; i < count; i++) {
        steps[i]();
        MPI_Barrier(WORLD);
    }
    MPI_Finalize();
    return 0;
}
