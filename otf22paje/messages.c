/* MPI's point-to-point messages and their requests. */
#include "otf22paje/stream.h"

/* Returns NULL if the peer is unknown. */
static inline struct event *add_half(struct stream *stream, enum event_kind kind, OTF2_TimeStamp time,
                                     uint32_t rank, OTF2_CommRef communicator, uint32_t tag)
{
    const struct location *peer = archive_peer(stream->archive, stream->location, communicator, rank);
    if (UNLIKELY(!peer || peer->owner->process == NONE)) {
        diagnostics_flaw(stream->archive->diagnostics, &flaw_unknown_peer, 1);
        stream_touch(stream, time);
        return NULL;
    }
    struct event *event = stream_add(stream, kind, time, LINK_PTP);
    event->half = (struct half){.comm = communicator, .peer = peer->owner->process, .tag = tag};
    return event;
}

static OTF2_CallbackCode add_request(struct stream *stream, enum event_kind kind, OTF2_TimeStamp time,
                                     uint64_t request)
{
    stream_add(stream, kind, time, 0)->half.request = request;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_send(RECORD, uint32_t receiver, OTF2_CommRef communicator, uint32_t tag,
                                 uint64_t size)
{
    struct event *send = add_half(user, EVENT_SEND, time, receiver, communicator, tag);
    if (send) {
        send->flags = FLAG_SIZE | FLAG_TAG;
        send->half.size = size;
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_isend(RECORD, uint32_t receiver, OTF2_CommRef communicator, uint32_t tag,
                                  uint64_t size, uint64_t request)
{
    struct event *send = add_half(user, EVENT_SEND, time, receiver, communicator, tag);
    if (send) {
        send->flags = FLAG_SIZE | FLAG_TAG | FLAG_REQUEST;
        send->half.size = size;
        send->half.request = request;
    }
    return OTF2_CALLBACK_SUCCESS;
}

/* The size of a receive is not used: TAU gives the buffer's, and APEX garbage. */
static OTF2_CallbackCode on_receive(RECORD, uint32_t sender, OTF2_CommRef communicator, uint32_t tag,
                                    uint64_t size UNUSED)
{
    add_half(user, EVENT_RECEIVE, time, sender, communicator, tag);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_irecv(RECORD, uint32_t sender, OTF2_CommRef communicator, uint32_t tag,
                                  uint64_t size UNUSED, uint64_t request)
{
    struct event *receive = add_half(user, EVENT_RECEIVE, time, sender, communicator, tag);
    if (!receive)
        return add_request(user, EVENT_RECEIVE_CANCEL, time, request);
    receive->flags = FLAG_REQUEST;
    receive->half.request = request;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_isend_complete(RECORD, uint64_t request)
{
    return add_request(user, EVENT_SEND_DONE, time, request);
}

static OTF2_CallbackCode on_irecv_request(RECORD, uint64_t request)
{
    return add_request(user, EVENT_POST, time, request);
}

/* The record does not say which kind of request it was. */
static OTF2_CallbackCode on_cancelled(RECORD, uint64_t request)
{
    add_request(user, EVENT_SEND_CANCEL, time, request);
    return add_request(user, EVENT_RECEIVE_CANCEL, time, request);
}

void messages_register(OTF2_EvtReaderCallbacks *table)
{
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(table, on_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(table, on_isend);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(table, on_receive);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(table, on_irecv);
    OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(table, on_isend_complete);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(table, on_irecv_request);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(table, on_cancelled);
}
