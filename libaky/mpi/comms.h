/* Gives each communicator an id that its members agree on without a message, and its ranks in the world.
 *
 * All members make the collective calls on a communicator in the same order. So a new one is known by
 * its parent, by how many were made from that parent before, and by its members. */
#ifndef LIBAKY_MPI_COMMS_H
#define LIBAKY_MPI_COMMS_H

#include "libaky/mpi/call.h"

struct comm {
    uint64_t id; /* 0 for MPI_COMM_WORLD. The records of messages hold the low 32 bits. */
    uint64_t children;
    atomic_int users;
    bool inter;
    int rank, size;   /* This process's, and the local group's. */
    int peers;        /* The size of the group that messages go to. */
    int members;      /* Those of both groups that are in this world. */
    int *world_ranks; /* Of the peers; NULL if each has the same rank in the world. */
};

/* Call each time that MPI starts, with this process's place in the world. */
void comms_open(int rank, int ranks);

int comms_own_world_rank(void);

/* NULL for a null handle or if memory is short. Valid until the program frees the communicator. */
struct comm *comm_find(const struct call *call, MPI_Comm handle);

/* As comm_find, but with no call, and NULL also for one that nothing was recorded on. */
struct comm *comm_if_known(MPI_Comm handle);

/* Keep it valid for longer, for a receive that outlives the communicator. */
void comm_hold(struct comm *comm);
void comm_release(struct comm *comm);

/* Negative for MPI_PROC_NULL, a wildcard, or a process outside this world. */
static inline int comm_world_rank(const struct comm *comm, int peer)
{
    if (!comm || peer < 0 || peer >= comm->peers)
        return -1;
    return comm->world_ranks ? comm->world_ranks[peer] : peer;
}

/* Whether the `root` argument of a collective names this process. */
static inline bool comm_is_root(const struct comm *comm, int root)
{
    return root == (comm->inter ? MPI_ROOT : comm->rank);
}

/* The two halves of comm_derived, for a communicator that cannot be used yet. */
uint64_t comm_next_origin(const struct call *call, MPI_Comm parent);
void comm_name(MPI_Comm handle, uint64_t origin);

/* The hook of a call that every member of the parent makes. */
void comm_derived(const struct call *call, MPI_Comm parent, const MPI_Comm *created);

/* The hook of a call that only the new members make. The parent may be MPI_COMM_NULL. */
void comm_gathered(const struct call *call, MPI_Comm parent, uint64_t tag, const MPI_Comm *created);

/* The same, for a call that has a string for a tag and no parent. */
void comm_from_group(const struct call *call, const char *tag, const MPI_Comm *created);

#endif
