#include "common/analyse/traits.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "common/model/collective.h"

/* The first match wins. The variants for large counts end in _c. */
static const struct {
    const char *pattern;
    uint16_t flags;
} calls[] = {
    {"MPI_Init", INITIALIZES},
    {"MPI_Init_thread", INITIALIZES},
    {"MPI_*_init*", 0},
    {"MPI_Start*", POSTS_SEND | POSTS_RECEIVE},
    {"MPI_Isendrecv*", POSTS_SEND | POSTS_RECEIVE},
    {"MPI_I*send*", POSTS_SEND},
    {"MPI_I*recv*", POSTS_RECEIVE},
    {"MPI_Sendrecv*", POSTS_SEND | BLOCKING_SEND | COMPLETES_RECEIVE | BLOCKING_RECEIVE},
    {"MPI_[BR]send*", POSTS_SEND | BLOCKING_SEND},
    {"MPI_*send*", POSTS_SEND | BLOCKING_SEND | WAITS_FOR_RECEIVER},
    {"MPI_*recv*", COMPLETES_RECEIVE | BLOCKING_RECEIVE},
    {"MPI_Wait*", COMPLETES_RECEIVE | WAITS_FOR_RECEIVER},
    {"MPI_Test*", COMPLETES_RECEIVE | NEVER_WAITS},
    {"MPI_Request_*", NEVER_WAITS},
    {"MPI_Comm_create_[ek]*", 0}, /* An error handler, or a key. */
    {"MPI_Comm_create*", SPLITS},
    {"MPI_Comm_split*", SPLITS},
    {"MPI_Comm_spawn*", SPLITS},
    {"MPI_Comm_accept", SPLITS},
    {"MPI_Comm_connect", SPLITS},
    {"MPI_Cart_sub", SPLITS},
    {"MPI_Intercomm_*", SPLITS},
};

static enum wait_kind wait_in(enum operation operation)
{
    switch (operation) {
    case OPERATION_BARRIER:
        return WAIT_BARRIER;
    case OPERATION_ALLREDUCE:
    case OPERATION_ALLGATHER:
    case OPERATION_ALLGATHERV:
    case OPERATION_ALLTOALL:
    case OPERATION_REDUCE_SCATTER:
    case OPERATION_REDUCE_SCATTER_BLOCK:
        return WAIT_ALL_TO_ALL;
    case OPERATION_BCAST:
    case OPERATION_SCATTER:
    case OPERATION_SCATTERV:
        return WAIT_LATE_BROADCAST;
    case OPERATION_REDUCE:
    case OPERATION_GATHER:
    case OPERATION_GATHERV:
        return WAIT_EARLY_REDUCE;
    default:
        return WAIT_KINDS;
    }
}

size_t call_name(const struct value *value, const char **name)
{
    *name = value->call ? value->call : value->name;
    size_t length = name_mpi_call(name, strlen(*name));
    return length ? length : strlen(*name);
}

struct traits traits_of(const struct value *value)
{
    if (!value->mpi)
        return (struct traits){0};
    const char *start;
    size_t length = call_name(value, &start);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)MIN(length, sizeof name - 1), start);
    enum operation operation = operation_of_call(name);
    if (operation != OPERATIONS)
        return (struct traits){IS_MPI | IS_COLLECTIVE, (uint8_t)operation, (uint8_t)wait_in(operation)};
    if (!strcasecmp(name, "MPI_Finalize"))
        return (struct traits){IS_MPI | IS_COLLECTIVE, OPERATION_OTHER, WAIT_FINALIZE};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (!fnmatch(calls[i].pattern, name, FNM_CASEFOLD))
            return (struct traits){.flags = IS_MPI | calls[i].flags};
    return (struct traits){.flags = IS_MPI};
}
