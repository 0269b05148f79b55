/* MPI's point-to-point messages and their requests. */
#include "otf22paje/stream.h"

/* The fields of a send or a receive. */
enum {
    PEER,
    COMMUNICATOR,
    TAG,
    SIZE,
    REQUEST,
    MESSAGE = SIZE /* A probe has the id of its message there. */
};

/* Returns NULL if the peer is unknown. */
static inline struct event *add_half(struct stream *stream, enum event_kind kind, struct decoded *event)
{
    uint32_t communicator = (uint32_t)event->values[COMMUNICATOR];
    const struct location *peer =
        archive_peer(stream->archive, stream->location, communicator, (uint32_t)event->values[PEER]);
    if (UNLIKELY(!peer || peer->owner->process == NONE)) {
        diagnostics_flaw(stream_diagnostics(stream), &flaw_unknown_peer, 1);
        stream_touch(stream, event);
        return NULL;
    }
    struct event *half = stream_add(stream, kind, event->time, LINK_PTP);
    half->attributes = stream_attributes(stream, &event->record);
    half->half.comm = communicator;
    half->half.peer = peer->owner->process;
    half->half.tag = (uint32_t)event->values[TAG];
    return half;
}

static void add_request(struct stream *stream, enum event_kind kind, int64_t time, uint64_t request)
{
    stream_add(stream, kind, time, 0)->half.request = request;
}

static void on_send(struct stream *stream, struct decoded *event)
{
    struct event *send = add_half(stream, EVENT_SEND, event);
    if (send) {
        send->flags = FLAG_SIZE | FLAG_TAG;
        send->half.size = event->values[SIZE];
    }
}

static void on_isend(struct stream *stream, struct decoded *event)
{
    struct event *send = add_half(stream, EVENT_SEND, event);
    if (send) {
        send->flags = FLAG_SIZE | FLAG_TAG | FLAG_REQUEST;
        send->half.size = event->values[SIZE];
        send->half.request = event->values[REQUEST];
    }
}

/* The size of a receive is not used: TAU gives the buffer's, and APEX garbage. */
static void on_receive(struct stream *stream, struct decoded *event)
{
    add_half(stream, EVENT_RECEIVE, event);
}

static void on_irecv(struct stream *stream, struct decoded *event)
{
    struct event *receive = add_half(stream, EVENT_RECEIVE, event);
    if (!receive) {
        add_request(stream, EVENT_RECEIVE_CANCEL, event->time, event->values[REQUEST]);
        return;
    }
    receive->flags = FLAG_REQUEST;
    receive->half.request = event->values[REQUEST];
}

/* A matching probe takes its message out of the queue, so the message has arrived here, whichever thread and
 * call fetch it later. A probe with no id only looks. */
static void on_probe(struct stream *stream, struct decoded *event)
{
    if (event->values[MESSAGE] == UINT64_MAX)
        stream_touch(stream, event);
    else
        on_receive(stream, event);
}

static void on_isend_complete(struct stream *stream, struct decoded *event)
{
    add_request(stream, EVENT_SEND_DONE, event->time, event->values[0]);
}

static void on_irecv_request(struct stream *stream, struct decoded *event)
{
    add_request(stream, EVENT_POST, event->time, event->values[0]);
}

/* The record does not say which kind of request it was. */
static void on_cancelled(struct stream *stream, struct decoded *event)
{
    add_request(stream, EVENT_SEND_CANCEL, event->time, event->values[0]);
    add_request(stream, EVENT_RECEIVE_CANCEL, event->time, event->values[0]);
}

const struct event_rule message_rules[] = {
    {14, "MpiSend", "wCwq", on_send},
    {15, "MpiIsend", "wCwqq", on_isend},
    {16, "MpiIsendComplete", "q", on_isend_complete},
    {17, "MpiIrecvRequest", "q", on_irecv_request},
    {18, "MpiRecv", "wCw", on_receive},
    {19, "MpiIrecv", "wCwqq", on_irecv},
    {21, "MpiRequestCancelled", "q", on_cancelled},
    {89, "MpiProbe", "wCwq", on_probe},
    {90, "MpiMrecv", "", stream_touch},
    {91, "MpiImrecvRequest", "", stream_touch},
    {92, "MpiImrecv", "", stream_touch},
    {0},
};
