#include "common/analyse/traits.h"

#include <string.h>

static const uint16_t flags_of_kinds[CALL_KINDS] = {
    [CALL_INIT] = INITIALIZES,
    [CALL_SEND] = POSTS_SEND | BLOCKING_SEND | WAITS_FOR_RECEIVER,
    [CALL_LOCAL_SEND] = POSTS_SEND | BLOCKING_SEND,
    [CALL_RECEIVE] = COMPLETES_RECEIVE | BLOCKING_RECEIVE,
    [CALL_EXCHANGE] = POSTS_SEND | BLOCKING_SEND | COMPLETES_RECEIVE | BLOCKING_RECEIVE,
    [CALL_START_SEND] = POSTS_SEND,
    [CALL_START_RECEIVE] = POSTS_RECEIVE,
    [CALL_START_EITHER] = POSTS_SEND | POSTS_RECEIVE,
    [CALL_WAIT] = COMPLETES_RECEIVE | WAITS_FOR_RECEIVER,
    [CALL_TEST] = COMPLETES_RECEIVE | NEVER_WAITS,
    [CALL_REQUEST] = NEVER_WAITS,
    [CALL_SPLIT] = SPLITS,
    [CALL_CONNECT] = SPLITS,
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
    *name = value->name;
    size_t length = name_mpi_call(name, strlen(*name));
    return length ? length : strlen(*name);
}

struct traits traits_of(const struct value *value)
{
    if (!value_is_mpi_call(value))
        return (struct traits){0};
    struct mpi_call call = value->call;
    if (call.operation != OPERATION_OTHER && !call.nonblocking)
        return (struct traits){IS_MPI | IS_COLLECTIVE, call.operation, (uint8_t)wait_in(call.operation)};
    if (call.kind == CALL_FINALIZE)
        return (struct traits){IS_MPI | IS_COLLECTIVE, OPERATION_OTHER, WAIT_FINALIZE};
    return (struct traits){.flags = IS_MPI | flags_of_kinds[call.kind]};
}
