#include "libaky/mpi/collectives.h"

#include "libaky/mpi/comms.h"
#include "libaky/mpi/messages.h"

/* In place of the id of a request: the call that started it was left out. */
#define UNRECORDED UINT64_MAX

bool collective_describe(const struct call *call, struct share *share, uint16_t operation, MPI_Comm comm)
{
    const struct comm *known = result_moved_data(call->result) ? comm_find(call, comm) : NULL;
    if (!known)
        return false;
    share->comm = known;
    share->handle = comm;
    share->record = (struct collective){
        .comm = known->id,
        .members = (uint32_t)known->members,
        .root = RASTRO_NO_ROOT,
        .operation = operation,
        .flags = known->inter ? RASTRO_COLLECTIVE_INTER : 0,
    };
    return true;
}

static void record(const struct call *call, const struct collective *collective, bool has_request)
{
    if (call->skipped)
        return;
    char *at = put_long_head(stream_reserve(call->stream), RASTRO_COLLECTIVE,
                             has_request ? 0x44447755 : 0x4447755, call->time);
    at = put_l(put_l(put_l(at, collective->comm), collective->sent), collective->received);
    at = put_i(put_i(has_request ? put_l(at, collective->id) : at, collective->members), collective->root);
    stream_commit(call->stream, put_pair(at, (uint32_t)collective->flags << 16 | collective->operation));
}

void collective_record_start(const struct call *call, struct collective *collective)
{
    collective->id = call->skipped ? UNRECORDED : message_next_request();
    record(call, collective, true);
}

void collective_record_end(const struct call *call, const struct collective *collective)
{
    if (collective->id != UNRECORDED)
        stream_put_l(call->stream, RASTRO_COLLECTIVE_DONE, call->time, collective->id);
}

void collective_finished(const struct call *call, const struct share *share)
{
    record(call, &share->record, false);
}

void collective_started(const struct call *call, const struct share *share, const MPI_Request *request)
{
    if (call->result != MPI_SUCCESS)
        return;
    struct pending pending = {.collective = share->record, .parts = PENDING_COLLECTIVE, .active = true};
    collective_record_start(call, &pending.collective);
    pending_store_request(call, &pending, request);
}

void collective_prepared(const struct call *call, const struct share *share, const MPI_Request *request)
{
    struct pending pending = {.collective = share->record, .parts = PENDING_COLLECTIVE, .persistent = true};
    if (call->result == MPI_SUCCESS)
        pending_store_request(call, &pending, request);
}
