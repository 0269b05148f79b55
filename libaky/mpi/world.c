#include "libaky/mpi/world.h"

#include <errno.h>
#include <stdlib.h>

static struct {
    pthread_mutex_t lock; /* Keeps a session from ending while its group is in use. */
    bool initialized;
    struct session *sessions;
} world = {.lock = PTHREAD_MUTEX_INITIALIZER};

void world_set_initialized(bool initialized)
{
    pthread_mutex_lock(&world.lock);
    world.initialized = initialized;
    pthread_mutex_unlock(&world.lock);
}

#ifdef MPI_SESSION_NULL
struct session {
    MPI_Session handle;
    struct session *next;
};

void world_add_session(MPI_Session session)
{
    struct session *added = malloc(sizeof *added);
    if (!added) {
        tracer_stop("a session", ENOMEM);
        return;
    }
    pthread_mutex_lock(&world.lock);
    *added = (struct session){session, world.sessions};
    world.sessions = added;
    pthread_mutex_unlock(&world.lock);
}

bool world_remove_session(MPI_Session session)
{
    pthread_mutex_lock(&world.lock);
    struct session **link = &world.sessions;
    while (*link && (*link)->handle != session)
        link = &(*link)->next;
    struct session *removed = *link;
    bool found = removed;
    if (found)
        *link = removed->next;
    pthread_mutex_unlock(&world.lock);
    free(removed);
    return found;
}
#endif

/* Locks, and returns the world's group or MPI_GROUP_NULL. */
static MPI_Group borrow_group(void)
{
    MPI_Group group = MPI_GROUP_NULL;
    pthread_mutex_lock(&world.lock);
    if (world.initialized)
        PMPI_Comm_group(MPI_COMM_WORLD, &group);
#ifdef MPI_SESSION_NULL
    else if (world.sessions)
        PMPI_Group_from_session_pset(world.sessions->handle, "mpi://WORLD", &group);
#endif
    return group;
}

static void return_group(MPI_Group group)
{
    if (group != MPI_GROUP_NULL)
        PMPI_Group_free(&group);
    pthread_mutex_unlock(&world.lock);
}

bool world_locate(int *rank, int *ranks)
{
    MPI_Group group = borrow_group();
    bool found = group != MPI_GROUP_NULL;
    if (found) {
        PMPI_Group_rank(group, rank);
        PMPI_Group_size(group, ranks);
    }
    return_group(group);
    return found;
}

int *world_ranks_of(MPI_Group group, int count)
{
    int *ranks = calloc((size_t)count, sizeof *ranks), *members = calloc((size_t)count, sizeof *members);
    if (!ranks || !members) {
        tracer_stop("the members of a communicator", ENOMEM);
        free(ranks);
        free(members);
        return NULL;
    }
    for (int i = 0; i < count; i++) {
        ranks[i] = i;
        members[i] = MPI_UNDEFINED;
    }
    MPI_Group all = borrow_group();
    if (all != MPI_GROUP_NULL)
        PMPI_Group_translate_ranks(group, count, ranks, all, members);
    return_group(all);
    for (int i = 0; i < count; i++)
        members[i] = members[i] == MPI_UNDEFINED ? -1 : members[i];
    free(ranks);
    return members;
}
