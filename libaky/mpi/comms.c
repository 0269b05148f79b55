#include "libaky/mpi/comms.h"

#include "libaky/mpi/caches.h"
#include "libaky/mpi/hash.h"
#include "libaky/mpi/pending.h"

#include <errno.h>

static struct {
    struct comm world;
    int keyval;             /* The attribute that holds a struct comm. */
    _Atomic uint64_t epoch; /* Changes when a handle is freed, and may come to mean another communicator. */
    pthread_mutex_t adopting;
} comms = {.epoch = 1, .adopting = PTHREAD_MUTEX_INITIALIZER};

void comm_hold(struct comm *comm)
{
    if (comm != &comms.world)
        comm->users++;
}

void comm_release(struct comm *comm)
{
    if (comm != &comms.world && --comm->users == 0) {
        free(comm->world_ranks);
        free(comm);
    }
}

static int forget(MPI_Comm handle, int keyval, void *comm, void *extra)
{
    (void)handle, (void)keyval, (void)extra;
    comms.epoch++;
    comm_release(comm);
    return MPI_SUCCESS;
}

void comms_open(void)
{
    PMPI_Comm_rank(MPI_COMM_WORLD, &comms.world.rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &comms.world.peers);
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &comms.keyval, NULL);
}

/* Returns the world ranks of the local or remote group, for the caller to free, or NULL. */
static int *list_members(MPI_Comm handle, bool remote, int *count)
{
    MPI_Group group, world;
    (remote ? PMPI_Comm_remote_group : PMPI_Comm_group)(handle, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_size(group, count);
    int *ranks = calloc((size_t)*count, sizeof *ranks), *members = calloc((size_t)*count, sizeof *members);
    if (ranks && members) {
        for (int i = 0; i < *count; i++)
            ranks[i] = i;
        PMPI_Group_translate_ranks(group, *count, ranks, world, members);
        for (int i = 0; i < *count; i++)
            members[i] = members[i] == MPI_UNDEFINED ? -1 : members[i];
    } else {
        tracer_stop("the members of a communicator", ENOMEM);
        free(members);
        members = NULL;
    }
    free(ranks);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
    return members;
}

static bool is_inter(MPI_Comm handle)
{
    int inter = 0;
    /* SMPI has no inter-communicators. */
    if (!SIMULATED)
        PMPI_Comm_test_inter(handle, &inter);
    return inter;
}

static uint64_t hash_group(MPI_Comm handle, bool remote)
{
    int count, *members = list_members(handle, remote, &count);
    uint64_t hash = 0;
    for (int i = 0; members && i < count; i++)
        hash = hash_mix(hash, (uint64_t)members[i]);
    free(members);
    return hash;
}

/* A sum, since the two sides of an inter-communicator see its groups swapped. */
static uint64_t hash_members(MPI_Comm handle)
{
    return hash_group(handle, false) + (is_inter(handle) ? hash_group(handle, true) : 0);
}

static bool ranks_are_the_worlds(const struct comm *comm)
{
    for (int i = 0; i < comm->peers; i++)
        if (comm->world_ranks[i] != i)
            return false;
    return true;
}

void comm_name(MPI_Comm handle, uint64_t id)
{
    if (handle == MPI_COMM_NULL)
        return;
    struct comm found = {.id = id, .users = 1, .inter = is_inter(handle)};
    PMPI_Comm_rank(handle, &found.rank);
    found.world_ranks = list_members(handle, found.inter, &found.peers);
    struct comm *comm = found.world_ranks ? malloc(sizeof *comm) : NULL;
    if (!comm || ranks_are_the_worlds(&found)) {
        free(found.world_ranks);
        found.world_ranks = NULL;
    }
    if (!comm) {
        tracer_stop("a communicator", ENOMEM);
        return;
    }
    *comm = found;
    PMPI_Comm_set_attr(handle, comms.keyval, comm);
}

static struct comm *attribute_of(MPI_Comm handle)
{
    struct comm *comm;
    int found = 0;
    PMPI_Comm_get_attr(handle, comms.keyval, &comm, &found);
    return found ? comm : NULL;
}

/* One that no hook saw being made, such as MPI_COMM_SELF, is known by its members alone. */
static struct comm *adopt(MPI_Comm handle)
{
    pthread_mutex_lock(&comms.adopting);
    if (!attribute_of(handle))
        comm_name(handle, hash_members(handle));
    pthread_mutex_unlock(&comms.adopting);
    return attribute_of(handle);
}

struct comm *comm_find(const struct call *call, MPI_Comm handle)
{
    if (handle == MPI_COMM_WORLD)
        return &comms.world;
    struct caches *caches = caches_get(call);
    if (!caches || !handle || handle == MPI_COMM_NULL)
        return NULL;
    struct cached_comm *cached = &caches->comms[hash_mix(0, (uintptr_t)handle) % CACHED_COMMS];
    uint64_t epoch = comms.epoch;
    if (cached->handle != handle || cached->epoch != epoch) {
        struct comm *comm = attribute_of(handle);
        *cached = (struct cached_comm){handle, comm ? comm : adopt(handle), epoch};
    }
    return cached->comm;
}

uint64_t comm_next_id(const struct call *call, MPI_Comm parent)
{
    struct comm *comm = comm_find(call, parent);
    return comm ? hash_mix(comm->id, comm->children++) : 0;
}

void comm_derived(const struct call *call, MPI_Comm parent, const MPI_Comm *created)
{
    if (call->result == MPI_SUCCESS)
        comm_name(*created, comm_next_id(call, parent));
}

void comm_gathered(const struct call *call, MPI_Comm parent, int tag, const MPI_Comm *created)
{
    if (call->result != MPI_SUCCESS || *created == MPI_COMM_NULL)
        return;
    const struct comm *comm = comm_find(call, parent);
    uint64_t family = hash_mix(hash_mix(hash_members(*created), comm ? comm->id : 0), (uint64_t)tag);
    struct pending count = {.kind = PENDING_COMM};
    pending_find(TABLE_FAMILIES, family, &count);
    count.id++;
    pending_store(TABLE_FAMILIES, family, &count);
    comm_name(*created, hash_mix(family, count.id));
}
