/* Programs that join groups of processes. Regions promise messages as in messages.c.
 * usage: joining NAME */
#include "scene.h"

#include <stdio.h>
#include <unistd.h>

static char *program;

/* Two parents spawn a child at once, and each sends it a message. MPICH 5 loses the second if it too comes
 * before the child's first receive, so it is sent a second later. */
static void spawns(void)
{
    MPI_Comm other;
    int rank, token = 0;
    MPI_Comm_get_parent(&other);
    if (other == MPI_COMM_NULL) {
        MPI_Comm_spawn(program, (char *[]){"spawns", NULL}, 1, MPI_INFO_NULL, 0, WORLD, &other,
                       MPI_ERRCODES_IGNORE);
        MPI_Comm_rank(WORLD, &rank);
        sleep((unsigned)rank);
        MPI_Send(&token, 1, MPI_INT, 0, 0, other);
    } else {
        for (int i = 0; i < 2; i++)
            MPI_Recv(&token, 1, MPI_INT, MPI_ANY_SOURCE, 0, other, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(other);
    MPI_Comm_disconnect(&other);
}

/* One parent spawns two children, which exchange a message. */
static void spawns_two(void)
{
    MPI_Comm other;
    int rank, token = 0;
    MPI_Comm_get_parent(&other);
    MPI_Comm_rank(WORLD, &rank);
    if (other == MPI_COMM_NULL)
        MPI_Comm_spawn(program, (char *[]){"spawns_two", NULL}, 2, MPI_INFO_NULL, 0, WORLD, &other,
                       MPI_ERRCODES_IGNORE);
    else
        MPI_Sendrecv_replace(&token, 1, MPI_INT, !rank, 0, !rank, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(other);
    MPI_Comm_disconnect(&other);
}

/* Two inter-communicators between the even and the odd of four ranks. The tag, like the peer communicator and
 * the remote leader, matters only on the leaders. The odd ranks take the second message first. */
static void other_tags(void)
{
    MPI_Comm half, joined[2];
    MPI_Request requests[2];
    char bytes[8] = "", promise[16];
    int rank;
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    for (int i = 0; i < 2; i++)
        MPI_Intercomm_create(half, 0, WORLD, !(rank % 2), rank < 2 ? 7 + i : 100 + rank, &joined[i]);
    for (int i = 0; i < 2; i++) {
        snprintf(promise, sizeof promise, "%d>%d", 3 - rank, 2 - i);
        if (rank % 2 == 0)
            MPI_Isend(bytes, 1 + i, MPI_CHAR, !(rank / 2), 0, joined[i], &requests[i]);
        else
            TAKES(promise, MPI_Recv(bytes, 8, MPI_CHAR, !(rank / 2), 0, joined[!i], MPI_STATUS_IGNORE));
    }
    if (rank % 2 == 0)
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {SCENE(spawns), SCENE(spawns_two), SCENE(other_tags), {0}};
    program = argv[0];
    MPI_Init(&argc, &argv);
    play(scenes, argc > 1 ? argv[1] : NULL);
    MPI_Finalize();
    return 0;
}
