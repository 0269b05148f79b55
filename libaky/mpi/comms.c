#include "libaky/mpi/comms.h"

#include "libaky/mpi/hash.h"
#include "libaky/mpi/pending.h"
#include "libaky/mpi/world.h"

#include <errno.h>
#include <stdlib.h>

enum {
    CACHED_COMMS = 16,
};

/* Each thread has an array of these, which spares it the library's lock. */
struct cached_comm {
    MPI_Comm handle;
    struct comm *comm;
    uint64_t epoch;
};

static struct {
    struct comm world;
    int keyval;             /* The attribute that holds a struct comm. */
    _Atomic uint64_t epoch; /* Changes when a handle is freed, and may come to mean another communicator. */
    pthread_mutex_t adopting;
} comms = {.adopting = PTHREAD_MUTEX_INITIALIZER};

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

void comms_open(int rank, int ranks)
{
    comms.world.rank = rank;
    comms.world.size = comms.world.peers = comms.world.members = ranks;
    comms.epoch++;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &comms.keyval, NULL);
}

int comms_own_world_rank(void)
{
    return comms.world.rank;
}

static bool is_identity(const int *ranks, int count)
{
    for (int i = 0; i < count; i++)
        if (ranks[i] != i)
            return false;
    return true;
}

/* Makes the local or the remote group the peers, and adds it to the members and the id. The id is a sum,
 * since the two sides of an inter-communicator see its groups swapped. */
static bool add_group(struct comm *comm, MPI_Comm handle, bool remote)
{
    MPI_Group group;
    (remote ? PMPI_Comm_remote_group : PMPI_Comm_group)(handle, &group);
    PMPI_Group_size(group, &comm->peers);
    free(comm->world_ranks);
    comm->world_ranks = world_ranks_of(group, comm->peers);
    PMPI_Group_free(&group);
    if (!comm->world_ranks)
        return false;
    uint64_t hash = 0;
    for (int i = 0; i < comm->peers; i++) {
        hash = hash_mix(hash, (uint64_t)comm->world_ranks[i]);
        comm->members += comm->world_ranks[i] >= 0;
    }
    comm->id += hash;
    if (is_identity(comm->world_ranks, comm->peers)) {
        free(comm->world_ranks);
        comm->world_ranks = NULL;
    }
    return true;
}

/* Returns it with a hash of its members for an id, or NULL. */
static struct comm *describe(MPI_Comm handle)
{
    int inter = 0;
    /* SMPI has no inter-communicators. */
    if (!SIMULATED)
        PMPI_Comm_test_inter(handle, &inter);
    struct comm *comm = malloc(sizeof *comm);
    if (comm) {
        *comm = (struct comm){.users = 1, .inter = inter};
        PMPI_Comm_rank(handle, &comm->rank);
        PMPI_Comm_size(handle, &comm->size);
        if (add_group(comm, handle, false) && (!inter || add_group(comm, handle, true)))
            return comm;
    }
    free(comm);
    tracer_stop("a communicator", ENOMEM);
    return NULL;
}

static void attach(MPI_Comm handle, struct comm *comm, uint64_t origin)
{
    comm->id = hash_mix(origin, comm->id);
    PMPI_Comm_set_attr(handle, comms.keyval, comm);
}

void comm_name(MPI_Comm handle, uint64_t origin)
{
    struct comm *comm = handle == MPI_COMM_NULL ? NULL : describe(handle);
    if (comm)
        attach(handle, comm, origin);
}

struct comm *comm_if_known(MPI_Comm handle)
{
    struct comm *comm;
    int found = 0;
    if (handle && handle != MPI_COMM_NULL)
        PMPI_Comm_get_attr(handle, comms.keyval, (void *)&comm, &found);
    return found ? comm : NULL;
}

/* One that no hook saw being made, such as MPI_COMM_SELF, is known by its members alone. */
static struct comm *adopt(MPI_Comm handle)
{
    pthread_mutex_lock(&comms.adopting);
    if (!comm_if_known(handle))
        comm_name(handle, 0);
    pthread_mutex_unlock(&comms.adopting);
    return comm_if_known(handle);
}

struct comm *comm_find(const struct call *call, MPI_Comm handle)
{
    if (handle == MPI_COMM_WORLD)
        return &comms.world;
    if (UNLIKELY(!call->stream->comm_cache))
        call->stream->comm_cache = calloc(CACHED_COMMS, sizeof(struct cached_comm));
    if (!call->stream->comm_cache || !handle || handle == MPI_COMM_NULL)
        return NULL;
    struct cached_comm *cached = &call->stream->comm_cache[hash_mix(0, (uintptr_t)handle) % CACHED_COMMS];
    uint64_t epoch = comms.epoch;
    if (cached->handle != handle || cached->epoch != epoch) {
        struct comm *comm = comm_if_known(handle);
        *cached = (struct cached_comm){handle, comm ? comm : adopt(handle), epoch};
    }
    return cached->comm;
}

uint64_t comm_next_origin(const struct call *call, MPI_Comm parent)
{
    struct comm *comm = comm_find(call, parent);
    return comm ? hash_mix(comm->id, comm->children++) : 0;
}

void comm_derived(const struct call *call, MPI_Comm parent, const MPI_Comm *created)
{
    if (call->result == MPI_SUCCESS)
        comm_name(*created, comm_next_origin(call, parent));
}

void comm_gathered(const struct call *call, MPI_Comm parent, uint64_t tag, const MPI_Comm *created)
{
    struct comm *comm = call->result != MPI_SUCCESS || *created == MPI_COMM_NULL ? NULL : describe(*created);
    if (!comm)
        return;
    const struct comm *from = comm_find(call, parent);
    uint64_t family = hash_mix(hash_mix(comm->id, from ? from->id : 0), tag);
    attach(*created, comm, hash_mix(family, pending_count(family)));
}

void comm_from_group(const struct call *call, const char *tag, const MPI_Comm *created)
{
    if (call->result == MPI_SUCCESS)
        comm_gathered(call, MPI_COMM_NULL, hash_text(tag), created);
}
