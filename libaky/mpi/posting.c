#include "libaky/mpi/posting.h"

#include "libaky/mpi/comms.h"
#include "libaky/mpi/hash.h"

/* Not an initializer, which would clear all the parts at a cost that shows. */
static void begin(struct pending *pending)
{
    pending->address = NULL;
    pending->parts = 0;
    pending->persistent = pending->guessed = false;
    pending->active = true;
}

static void add_send(const struct call *call, struct pending *pending, uint64_t bytes, struct envelope to)
{
    const struct comm *comm = comm_find(call, to.comm);
    pending->parts |= PENDING_SEND;
    pending->send = (struct send){.bytes = bytes,
                                  .peer = comm_world_rank(comm, to.peer),
                                  .tag = to.tag,
                                  .comm = comm ? (uint32_t)comm->id : 0};
}

/* Returns false, having added nothing, if no message of this world can come. */
static bool add_receive(const struct call *call, struct pending *pending, struct envelope from)
{
    struct comm *comm = comm_find(call, from.comm);
    int peer = comm_world_rank(comm, from.peer);
    if (!comm || (peer < 0 && from.peer != MPI_ANY_SOURCE))
        return false;
    pending->parts |= PENDING_RECEIVE;
    pending->receive = (struct receive){.peer = peer, .tag = from.tag, .comm = (uint32_t)comm->id};
    if (peer < 0) {
        comm_hold(comm);
        pending->receive.wildcard = comm;
    }
    return true;
}

void send_enter(const struct call *call, struct pending *pending, MPI_Count count, MPI_Datatype type,
                struct envelope to)
{
    struct send *send = &pending->send;
    begin(pending);
    add_send(call, pending, buffer_bytes(count, type), to);
    send->mark = message_next_mark();
    /* An exchange may fail after its send has succeeded. */
    bool exchange = call->type == RASTRO_MPI_Sendrecv || call->type == RASTRO_MPI_Sendrecv_replace;
    if (send->peer >= 0 && !exchange)
        open_calls_set_undo(RASTRO_SEND_CANCELLED, send->mark);
    if (call->type == RASTRO_MPI_Send || call->type == RASTRO_MPI_Isend)
        call_enter_with(call, &send->mark, &send->bytes);
    else if (exchange)
        call_enter(call);
    else
        call_enter_with(call, &send->mark, NULL);
    record_send(call, send);
}

void send_returned(const struct call *call, const struct pending *pending)
{
    if (!result_moved_data(call->result))
        record_send_end(call, &pending->send, true);
    else if (UNLIKELY(call->skipped)) /* No leave record will tell that the send has ended. */
        record_send_end(call, &pending->send, false);
}

void recv_enter(const struct call *call, MPI_Count count, MPI_Datatype type)
{
    uint64_t bytes = buffer_bytes(count, type);
    call_enter_with(call, NULL, &bytes);
}

void recv_returned(const struct call *call, MPI_Comm comm, const MPI_Status *status)
{
    const struct comm *known = result_moved_data(call->result) ? comm_find(call, comm) : NULL;
    int peer = known ? comm_world_rank(known, status->MPI_SOURCE) : -1;
    if (peer >= 0)
        record_receive(call, NULL, peer, status->MPI_TAG, (uint32_t)known->id);
}

void irecv_enter(const struct call *call, struct pending *pending, MPI_Count count, MPI_Datatype type,
                 struct envelope from)
{
    begin(pending);
    bool posts = add_receive(call, pending, from);
    if (UNLIKELY(call->skipped) && posts) {
        record_post(call, &pending->receive);
    } else {
        uint64_t bytes = buffer_bytes(count, type);
        pending->receive.id = message_next_request();
        call_enter_with(call, posts ? &pending->receive.id : NULL, &bytes);
    }
    if (posts)
        open_calls_set_undo(RASTRO_RECEIVE_CANCELLED, pending->receive.id);
}

void sendrecv_returned(const struct call *call, const struct pending *pending, MPI_Comm comm,
                       const MPI_Status *status)
{
    send_returned(call, pending);
    recv_returned(call, comm, status);
}

void isendrecv_post(const struct call *call, struct pending *pending, struct envelope from)
{
    bool has_wildcard = from.peer == MPI_ANY_SOURCE || from.tag == MPI_ANY_TAG;
    if ((ISENDRECV_HAS_STATUS || !has_wildcard) && add_receive(call, pending, from))
        record_post(call, &pending->receive);
}

void request_returned(const struct call *call, struct pending *pending, const MPI_Request *request)
{
    /* One with no message is stored too, since it may share its handle with real ones. */
    if (call->result == MPI_SUCCESS) {
        pending_store_request(call, pending, request);
    } else {
        message_ended(call, pending, NULL, call->result);
        message_release(pending);
    }
}

/* Partitioned requests match only each other, once and for all, in the order in which they were made.
 * So each pair gets a communicator id of its own. */
static uint32_t partitioned_comm(uint32_t comm, int peer, int tag, enum pending_part side)
{
    uint64_t channel = hash_mix(hash_mix(hash_mix(side, comm), (uint64_t)peer), (uint64_t)tag);
    return (uint32_t)hash_mix(~(uint64_t)comm, pending_count(channel));
}

void send_init_returned(const struct call *call, MPI_Count count, MPI_Datatype type, struct envelope to,
                        const MPI_Request *request)
{
    if (call->result != MPI_SUCCESS)
        return;
    struct pending pending = {.persistent = true};
    struct send *send = &pending.send;
    add_send(call, &pending, buffer_bytes(count, type), to);
    if (call->type == RASTRO_MPI_Psend_init)
        send->comm = partitioned_comm(send->comm, send->peer, send->tag, PENDING_SEND);
    if (send->peer >= 0)
        pending_store_request(call, &pending, request);
}

void recv_init_returned(const struct call *call, struct envelope from, const MPI_Request *request)
{
    struct pending pending = {.persistent = true};
    struct receive *receive = &pending.receive;
    if (call->result != MPI_SUCCESS || !add_receive(call, &pending, from))
        return;
    if (call->type == RASTRO_MPI_Precv_init)
        receive->comm = partitioned_comm(receive->comm, receive->peer, receive->tag, PENDING_RECEIVE);
    pending_store_request(call, &pending, request);
}

void probe_returned(const struct call *call, const int *matched, MPI_Comm comm, const MPI_Message *message,
                    const MPI_Status *status)
{
    if (call->result != MPI_SUCCESS || (matched && !*matched) || *message == MPI_MESSAGE_NO_PROC)
        return;
    struct pending pending = {.active = true};
    if (add_receive(call, &pending, ENVELOPE(status->MPI_SOURCE, status->MPI_TAG, comm))) {
        record_post(call, &pending.receive);
        pending_store(TABLE_MESSAGES, PENDING_KEY(*message), &pending);
    }
}

void take_message(struct pending *pending, const MPI_Message *message)
{
    if (!message || !pending_take(TABLE_MESSAGES, PENDING_KEY(*message), NULL, PENDING_ANY_AGE, pending))
        begin(pending);
}

void mrecv_returned(const struct call *call, const struct pending *pending)
{
    const struct receive *receive = &pending->receive;
    if (pending->parts)
        record_receive(call, &receive->id, receive->peer, receive->tag, receive->comm);
}
