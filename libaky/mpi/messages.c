#include "libaky/mpi/messages.h"

#include "libaky/mpi/caches.h"
#include "libaky/mpi/comms.h"

static _Atomic uint64_t marks, request_ids;

static uint64_t take_next(_Atomic uint64_t *counter)
{
    if (pending_has_threads())
        return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
    uint64_t next = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, next + 1, memory_order_relaxed);
    return next;
}

bool message_went_through(int result)
{
    int class = MPI_SUCCESS;
    if (result != MPI_SUCCESS)
        PMPI_Error_class(result, &class);
    return class == MPI_SUCCESS || class == MPI_ERR_TRUNCATE;
}

/* An enter record with a size, after an l field if `id` is not NULL. */
static void record_sized_enter(const struct call *call, const uint64_t *id, uint64_t bytes)
{
    char *at = stream_reserve(call->stream);
    uint32_t upper = (uint32_t)(bytes >> 32);
    if (UNLIKELY(upper))
        at = put_long_head(at, call->type, id ? 0x4755 : 0x755, call->time);
    else
        at = put_head(at, call->type, id ? RASTRO_FIELDS_LI : RASTRO_FIELDS_I, call->time);
    at = put_i(id ? put_l(at, *id) : at, (uint32_t)bytes);
    stream_commit(call->stream, upper ? put_pair(at, upper) : at);
}

static void record_send(const struct call *call, const struct pending *send)
{
    char *at = stream_reserve(call->stream);
    uint32_t tag = (uint32_t)send->tag, upper = (uint32_t)(send->bytes >> 32);
    bool brief = tag <= UINT16_MAX && !send->comm && !upper;
    at = brief ? put_head(at, RASTRO_SEND, RASTRO_FIELDS_LIIW, call->time)
               : put_long_head(at, RASTRO_SEND, upper ? 0x477555555 : 0x4775555, call->time);
    at = put_pair(put_i(put_i(put_l(at, send->id), (uint32_t)send->peer), (uint32_t)send->bytes), tag);
    if (!brief)
        at = put_pair(at, send->comm);
    stream_commit(call->stream, upper ? put_pair(at, upper) : at);
}

static void record_receive(const struct call *call, const uint64_t *id, int peer, int tag, uint32_t comm)
{
    char *at = stream_reserve(call->stream);
    at = put_head(at, RASTRO_RECEIVE, id ? RASTRO_FIELDS_LIII : RASTRO_FIELDS_III, call->time);
    at = put_i(id ? put_l(at, *id) : at, (uint32_t)peer);
    stream_commit(call->stream, put_i(put_i(at, (uint32_t)tag), comm));
}

void message_cancelled(const struct call *call, const struct pending *pending)
{
    bool send = pending->kind == PENDING_SEND;
    if (send)
        tracer.flags |= RASTRO_FLAG_CANCELS_SENDS;
    stream_put_l(call->stream, send ? RASTRO_SEND_CANCELLED : RASTRO_RECEIVE_CANCELLED, call->time,
                 pending->id);
}

static void record_arrival(const struct call *call, const struct pending *receive, const MPI_Status *status)
{
    int peer = receive->wildcard ? comm_world_rank(receive->wildcard, status->MPI_SOURCE) : receive->peer;
    int tag = receive->tag == MPI_ANY_TAG ? status->MPI_TAG : receive->tag;
    if (peer >= 0)
        record_receive(call, &receive->id, peer, tag, receive->comm);
    else
        message_cancelled(call, receive);
}

void message_ended(const struct call *call, const struct pending *pending, const MPI_Status *status,
                   int result)
{
    int cancelled = !message_went_through(result);
    if (!cancelled && tracer.cancels)
        PMPI_Test_cancelled(status, &cancelled);
    if (cancelled)
        message_cancelled(call, pending);
    else if (pending->kind == PENDING_RECEIVE)
        record_arrival(call, pending, status);
}

void message_release(const struct pending *pending)
{
    if (pending->kind == PENDING_RECEIVE && pending->wildcard)
        comm_release(pending->wildcard);
}

/* Leaves the kind PENDING_NONE if there is no message to draw. */
static void describe(struct pending *pending, enum pending_kind kind, struct comm *comm, int peer, int tag)
{
    *pending = (struct pending){.peer = comm_world_rank(comm, peer), .tag = tag, .active = true};
    bool wildcard = comm && kind == PENDING_RECEIVE && peer == MPI_ANY_SOURCE;
    if (!comm || (pending->peer < 0 && !wildcard))
        return;
    pending->kind = (uint8_t)kind;
    pending->comm = (uint32_t)comm->id;
    if (wildcard) {
        comm_hold(comm);
        pending->wildcard = comm;
    }
}

void send_enter(const struct call *call, struct pending *send, MPI_Count count, MPI_Datatype type, int peer,
                int tag, MPI_Comm comm)
{
    describe(send, PENDING_SEND, comm_find(call, comm), peer, tag);
    send->bytes = buffer_bytes(count, type);
    send->id = take_next(&marks);
    if (call->type == RASTRO_MPI_Send || call->type == RASTRO_MPI_Isend)
        record_sized_enter(call, &send->id, send->bytes);
    else if (call->type == RASTRO_MPI_Sendrecv || call->type == RASTRO_MPI_Sendrecv_replace)
        call_enter(call);
    else
        stream_put_l(call->stream, call->type, call->time, send->id);
    if (send->kind)
        record_send(call, send);
}

void send_returned(const struct call *call, const struct pending *send)
{
    if (send->kind && !message_went_through(call->result))
        message_cancelled(call, send);
}

void isend_returned(const struct call *call, const struct pending *send, const MPI_Request *request)
{
    send_returned(call, send);
    if (call->result != MPI_SUCCESS)
        return;
    /* One to MPI_PROC_NULL is stored too, since it may share its handle with real ones. */
    struct pending stored = *send;
    stored.kind = PENDING_SEND;
    pending_store(TABLE_REQUESTS, PENDING_KEY(*request), &stored);
    struct cached_send *cached = caches_send(call, request);
    if (cached)
        *cached = (struct cached_send){request, send->id};
}

static void store_persistent(struct pending *pending, const MPI_Request *request)
{
    pending->persistent = true;
    pending->active = false;
    if (pending->kind)
        pending_store(TABLE_REQUESTS, PENDING_KEY(*request), pending);
}

void send_init_returned(const struct call *call, MPI_Count count, MPI_Datatype type, int peer, int tag,
                        MPI_Comm comm, const MPI_Request *request)
{
    if (call->result != MPI_SUCCESS)
        return;
    struct pending send;
    describe(&send, PENDING_SEND, comm_find(call, comm), peer, tag);
    send.bytes = buffer_bytes(count, type);
    store_persistent(&send, request);
}

void recv_enter(const struct call *call, MPI_Count count, MPI_Datatype type)
{
    record_sized_enter(call, NULL, buffer_bytes(count, type));
}

void recv_returned(const struct call *call, MPI_Comm comm, const MPI_Status *status)
{
    const struct comm *known = message_went_through(call->result) ? comm_find(call, comm) : NULL;
    int peer = known ? comm_world_rank(known, status->MPI_SOURCE) : -1;
    if (peer >= 0)
        record_receive(call, NULL, peer, status->MPI_TAG, (uint32_t)known->id);
}

void irecv_enter(const struct call *call, struct pending *receive, MPI_Count count, MPI_Datatype type,
                 int peer, int tag, MPI_Comm comm)
{
    describe(receive, PENDING_RECEIVE, comm_find(call, comm), peer, tag);
    receive->id = take_next(&request_ids);
    record_sized_enter(call, receive->kind ? &receive->id : NULL, buffer_bytes(count, type));
}

void irecv_returned(const struct call *call, const struct pending *receive, const MPI_Request *request)
{
    if (!receive->kind)
        return;
    if (call->result == MPI_SUCCESS) {
        pending_store(TABLE_REQUESTS, PENDING_KEY(*request), receive);
    } else {
        message_cancelled(call, receive);
        message_release(receive);
    }
}

void recv_init_returned(const struct call *call, int peer, int tag, MPI_Comm comm, const MPI_Request *request)
{
    if (call->result != MPI_SUCCESS)
        return;
    struct pending receive;
    describe(&receive, PENDING_RECEIVE, comm_find(call, comm), peer, tag);
    store_persistent(&receive, request);
}

void sendrecv_returned(const struct call *call, const struct pending *send, MPI_Comm comm,
                       const MPI_Status *status)
{
    send_returned(call, send);
    recv_returned(call, comm, status);
}

static void post(const struct call *call, struct pending *receive)
{
    receive->id = take_next(&request_ids);
    stream_put_l(call->stream, RASTRO_POSTED, call->time, receive->id);
}

void start_requests(const struct call *call, int count, const MPI_Request *requests)
{
    for (int i = 0; requests && i < count; i++) {
        struct pending pending;
        if (!pending_find(TABLE_REQUESTS, PENDING_KEY(requests[i]), &pending) || !pending.persistent)
            continue;
        if (pending.kind == PENDING_SEND) {
            pending.id = take_next(&marks);
            record_send(call, &pending);
        } else {
            post(call, &pending);
        }
        pending.active = true;
        pending_store(TABLE_REQUESTS, PENDING_KEY(requests[i]), &pending);
    }
}

void probe_returned(const struct call *call, const int *matched, MPI_Comm comm, const MPI_Message *message,
                    const MPI_Status *status)
{
    if (call->result != MPI_SUCCESS || (matched && !*matched) || *message == MPI_MESSAGE_NO_PROC)
        return;
    struct pending receive;
    describe(&receive, PENDING_RECEIVE, comm_find(call, comm), status->MPI_SOURCE, status->MPI_TAG);
    if (receive.kind) {
        post(call, &receive);
        pending_store(TABLE_MESSAGES, PENDING_KEY(*message), &receive);
    }
}

void take_message(struct pending *receive, const MPI_Message *message)
{
    receive->kind = PENDING_NONE;
    if (message && pending_find(TABLE_MESSAGES, PENDING_KEY(*message), receive))
        pending_remove(TABLE_MESSAGES, PENDING_KEY(*message), receive);
}

void mrecv_returned(const struct call *call, const struct pending *receive)
{
    if (receive->kind)
        record_receive(call, &receive->id, receive->peer, receive->tag, receive->comm);
}
