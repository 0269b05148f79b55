/* What MPI 4 added, on two ranks. Regions promise messages as in messages.c.
 * usage: mpi4 NAME */
#include "scene.h"

#ifdef MPI_SESSION_NULL
#include <stdio.h>

/* Open MPI 5 has the rest of what is used here, but calls itself MPI 3.1 and has no large counts. */
#if MPI_VERSION < 4
#define MPI_Isend_c MPI_Isend
#define MPI_Recv_c MPI_Recv
#endif

static int rank;
static char out[64], in[4][64];

/* Rank 0 sends `size` bytes on one and a byte more on the other, and rank 1 takes the last first. */
static void cross(int size, const MPI_Comm comms[2], int sender, int receiver)
{
    MPI_Request requests[2];
    char promise[32];
    for (int i = 0; i < 2; i++) {
        snprintf(promise, sizeof promise, "0>%d", size + !i);
        if (rank == 0)
            MPI_Isend_c(out, size + i, MPI_CHAR, receiver, 0, comms[i], &requests[i]);
        else
            TAKES(promise, MPI_Recv_c(in[0], 64, MPI_CHAR, sender, 0, comms[!i], MPI_STATUS_IGNORE));
    }
    if (rank == 0)
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void duplicates(void)
{
    MPI_Comm comms[2];
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++)
        MPI_Comm_idup_with_info(WORLD, MPI_INFO_NULL, &comms[i], &requests[i]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    cross(1, comms, 0, 1);
}

static void exchanges(void)
{
    MPI_Request requests[2];
    MPI_Isendrecv(out, 10 + rank, MPI_CHAR, !rank, 3, in[0], 64, MPI_CHAR, !rank, 3, WORLD, &requests[0]);
    MPI_Isendrecv_replace(in[1], 12, MPI_CHAR, !rank, 3, !rank, 3, WORLD, &requests[1]);
    TAKES(rank ? "0>12" : "1>12", MPI_Wait(&requests[1], MPI_STATUS_IGNORE));
    TAKES(rank ? "0>10" : "1>11", MPI_Wait(&requests[0], MPI_STATUS_IGNORE));
}

/* Two pairs with one tag, started in different orders, and a plain message with that tag among them. */
static void partitions(void)
{
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++) {
        if (rank == 0)
            MPI_Psend_init(out, 4, 5 + i, MPI_CHAR, 1, 0, WORLD, MPI_INFO_NULL, &requests[i]);
        else
            MPI_Precv_init(in[i], 4, 5 + i, MPI_CHAR, 0, 0, WORLD, MPI_INFO_NULL, &requests[i]);
    }
    for (int round = 0; round < 2; round++) {
        MPI_Start(&requests[rank]);
        if (rank == 1)
            TAKES("0>7", MPI_Recv(in[2], 64, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE));
        MPI_Start(&requests[!rank]);
        if (rank == 0)
            MPI_Send(out, 7, MPI_CHAR, 1, 0, WORLD);
        for (int i = 0; i < 2; i++) {
            if (rank == 0)
                MPI_Pready_range(0, 3, requests[i]);
            TAKES(rank == 0 ? "sent" : i ? "0>24" : "0>20", MPI_Wait(&requests[i], MPI_STATUS_IGNORE));
        }
    }
    for (int i = 0; i < 2; i++)
        MPI_Request_free(&requests[i]);
}

static void messages(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    duplicates();
    exchanges();
    partitions();
    MPI_Finalize();
}

/* Wildcards in MPI_Isendrecv, and then a message that a wrong guess at them would be paired with. */
static void wildcards(void)
{
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Isendrecv(out, 13, MPI_CHAR, !rank, 4, in[0], 64, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD,
                  &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Sendrecv(out, 14, MPI_CHAR, !rank, 0, in[0], 64, MPI_CHAR, !rank, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}

static MPI_Group open_session(MPI_Session *session)
{
    MPI_Group world;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, session);
    MPI_Group_from_session_pset(*session, "mpi://WORLD", &world);
    MPI_Group_rank(world, &rank);
    return world;
}

static void cross_on_group(int size, MPI_Group group)
{
    MPI_Comm comms[2];
    for (int i = 0; i < 2; i++)
        MPI_Comm_create_from_group(group, "pair", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comms[i]);
    cross(size, comms, 0, 1);
    for (int i = 0; i < 2; i++)
        MPI_Comm_free(&comms[i]);
    MPI_Group_free(&group);
}

/* The first session ends while the second is in use. */
static void sessions(void)
{
    MPI_Session first, second;
    cross_on_group(30, open_session(&first));
    MPI_Group group = open_session(&second);
    MPI_Session_finalize(&first);
    cross_on_group(32, group);
    MPI_Session_finalize(&second);
}

/* A session that starts before MPI_Init and ends after MPI_Finalize. */
static void both_models(void)
{
    MPI_Session session;
    MPI_Group group = open_session(&session);
    MPI_Init(NULL, NULL);
    duplicates();
    MPI_Finalize();
    cross_on_group(34, group);
    MPI_Session_finalize(&session);
}

/* The ranks never have a communicator in common, so they cannot agree on anything. */
static void apart(void)
{
    MPI_Session session;
    MPI_Group world = open_session(&session);
    MPI_Group_free(&world);
    MPI_Session_finalize(&session);
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        SCENE(messages), SCENE(wildcards), SCENE(sessions), SCENE(both_models), SCENE(apart), {0},
    };
    play(scenes, argc > 1 ? argv[1] : NULL);
    return 0;
}
#endif
