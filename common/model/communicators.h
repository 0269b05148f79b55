/*
 * The communicators whose members a trace lists, by the numbers that its events have in `comm`. OTF2, OTF and
 * Paraver list them. TAU and libaky do not: there, the members are the processes that use the number.
 */
#ifndef TOPAJE_COMMUNICATORS_H
#define TOPAJE_COMMUNICATORS_H

#include "common/base/map.h"

struct group_of_processes {
    uint32_t size;
    uint32_t processes[]; /* In the order of their ranks in the group. NONE is one that the trace lacks. */
};

struct communicator {
    uint64_t number;
    const char *name;                        /* NULL if the trace gives it none. */
    const struct group_of_processes *group;  /* NULL in MPI_COMM_SELF, which each process has for itself. */
    const struct group_of_processes *second; /* The other group of an inter-communicator; else NULL. */
};

/* Starts zeroed. */
struct communicators {
    struct communicator *items; /* In the order of their definitions. */
    size_t count, capacity;
    struct map index;
    struct arena arena;
};

/* Returns a lasting copy of the list. Equal lists share one, so groups may be compared by address. */
const struct group_of_processes *communicators_group(struct communicators *all, const uint32_t *processes,
                                                     size_t size);
/* A reader calls this before the definitions are sealed. The first definition of a number counts. */
void communicators_add(struct communicators *all, struct communicator communicator);
/* NULL if the trace does not list it. Any thread may ask once the definitions are sealed. */
const struct communicator *communicators_find(const struct communicators *all, uint64_t number);
void communicators_free(struct communicators *all);

/* The members of both groups. */
static inline uint32_t communicator_size(const struct communicator *communicator)
{
    return (communicator->group ? communicator->group->size : 1) +
           (communicator->second ? communicator->second->size : 0);
}

#endif
