#include "libaky/mpi/messages.h"

#include "libaky/mpi/comms.h"

static _Atomic uint64_t marks, request_ids;

uint64_t message_next_mark(void)
{
    return pending_next(&marks);
}

uint64_t message_next_request(void)
{
    return pending_next(&request_ids);
}

void record_send(const struct call *call, const struct send *send)
{
    if (send->peer < 0)
        return;
    char *at = stream_reserve(call->stream);
    uint32_t tag = (uint32_t)send->tag, upper = (uint32_t)(send->bytes >> 32);
    bool brief = tag <= UINT16_MAX && !send->comm && !upper;
    at = brief ? put_head(at, RASTRO_SEND, RASTRO_FIELDS_LIIW, call->time)
               : put_long_head(at, RASTRO_SEND, upper ? 0x477555555 : 0x4775555, call->time);
    at = put_pair(put_i(put_i(put_l(at, send->mark), (uint32_t)send->peer), (uint32_t)send->bytes), tag);
    if (!brief)
        at = put_pair(at, send->comm);
    stream_commit(call->stream, upper ? put_pair(at, upper) : at);
}

void record_send_end(const struct call *call, const struct send *send, bool cancelled)
{
    if (send->peer < 0)
        return;
    if (cancelled)
        tracer.flags |= RASTRO_FLAG_CANCELS_SENDS;
    stream_put_l(call->stream, cancelled ? RASTRO_SEND_CANCELLED : RASTRO_SEND_DONE, call->time, send->mark);
}

void record_post(const struct call *call, struct receive *receive)
{
    receive->id = message_next_request();
    stream_put_l(call->stream, RASTRO_POSTED, call->time, receive->id);
}

void record_receive(const struct call *call, const uint64_t *id, int peer, int tag, uint32_t comm)
{
    char *at = stream_reserve(call->stream);
    at = put_head(at, RASTRO_RECEIVE, id ? RASTRO_FIELDS_LIII : RASTRO_FIELDS_III, call->time);
    at = put_i(id ? put_l(at, *id) : at, (uint32_t)peer);
    stream_commit(call->stream, put_i(put_i(at, (uint32_t)tag), comm));
}

/* With no status, it took no message. */
static void record_receive_end(const struct call *call, const struct receive *receive,
                               const MPI_Status *status)
{
    int peer = -1;
    if (status)
        peer = receive->wildcard ? comm_world_rank(receive->wildcard, status->MPI_SOURCE) : receive->peer;
    if (peer < 0)
        stream_put_l(call->stream, RASTRO_RECEIVE_CANCELLED, call->time, receive->id);
    else
        record_receive(call, &receive->id, peer, receive->tag == MPI_ANY_TAG ? status->MPI_TAG : receive->tag,
                       receive->comm);
}

void message_ended(const struct call *call, const struct pending *pending, const MPI_Status *status,
                   int result)
{
    int cancelled = !status || !result_moved_data(result);
    bool exchange = pending->parts == (PENDING_SEND | PENDING_RECEIVE);
    if (!cancelled && tracer.cancels && (ISENDRECV_HAS_STATUS || !exchange))
        PMPI_Test_cancelled(status, &cancelled);
    if (pending->parts & PENDING_SEND)
        record_send_end(call, &pending->send, cancelled);
    if (pending->parts & PENDING_RECEIVE)
        record_receive_end(call, &pending->receive, cancelled ? NULL : status);
}

void message_release(const struct pending *pending)
{
    if (pending->parts & PENDING_RECEIVE && pending->receive.wildcard)
        comm_release(pending->receive.wildcard);
}
