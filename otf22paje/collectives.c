/* MPI's collective operations, for the outputs that need them. */
#include "common/model/collective.h"
#include "otf22paje/stream.h"

/* On an inter-communicator, the root says the first of itself, and the others of its group say the second. */
#define ROOT_SELF (UINT32_MAX - 1)
#define ROOT_IN_THIS_GROUP (UINT32_MAX - 2)

/* The fields of an operation's end. */
enum {
    OPERATION,
    ITS_COMMUNICATOR,
    ROOT,
    SENT,
    RECEIVED,
    ITS_REQUEST
};

/* In the order of OTF2's numbers. */
static const uint8_t operations[] = {
    OPERATION_BARRIER,
    OPERATION_BCAST,
    OPERATION_GATHER,
    OPERATION_GATHERV,
    OPERATION_SCATTER,
    OPERATION_SCATTERV,
    OPERATION_ALLGATHER,
    OPERATION_ALLGATHERV,
    OPERATION_ALLTOALL,
    OPERATION_ALLTOALLV,
    OPERATION_ALLTOALLW,
    OPERATION_ALLREDUCE,
    OPERATION_REDUCE,
    OPERATION_REDUCE_SCATTER,
    OPERATION_SCAN,
    OPERATION_EXSCAN,
    OPERATION_REDUCE_SCATTER_BLOCK,
};

static bool is_needed(const struct stream *stream)
{
    return stream->archive->reading->needs & NEED_COLLECTIVES && stream->memory.track != NONE;
}

static uint32_t root_process(struct stream *stream, uint32_t communicator, uint32_t rank)
{
    const struct location *root = rank == ROOT_SELF ? stream->location
                                  : rank >= ROOT_IN_THIS_GROUP
                                      ? NULL
                                      : archive_peer(stream->archive, stream->location, communicator, rank);
    return root ? root->owner->process : NONE;
}

static void on_begin(struct stream *stream, struct decoded *event)
{
    if (is_needed(stream))
        stream_add(stream, EVENT_COLLECTIVE_BEGIN, event->time, 0);
    else
        stream_touch(stream, event);
}

static void on_request(struct stream *stream, struct decoded *event)
{
    if (!is_needed(stream)) {
        stream_touch(stream, event);
        return;
    }
    struct event *begin = stream_add(stream, EVENT_COLLECTIVE_BEGIN, event->time, 0);
    begin->flags = FLAG_REQUEST;
    begin->collective.request = (uint32_t)event->values[0];
}

static void add_collective(struct stream *stream, struct decoded *event, bool nonblocking)
{
    if (!is_needed(stream)) {
        stream_touch(stream, event);
        return;
    }
    const uint64_t *values = event->values;
    struct event *end = stream_add(stream, EVENT_COLLECTIVE, event->time, 0);
    const struct communicator *communicator =
        communicators_find(&stream->archive->defs->communicators, values[ITS_COMMUNICATOR]);
    bool has_sizes = values[SENT] != UINT64_MAX || values[RECEIVED] != UINT64_MAX;
    end->flags = (has_sizes ? FLAG_SIZE : 0) | (nonblocking ? FLAG_REQUEST : 0);
    end->collective = (struct collective){
        .sent = has_sizes ? values[SENT] : 0,
        .received = has_sizes ? values[RECEIVED] : 0,
        .comm = values[ITS_COMMUNICATOR],
        .members = communicator ? communicator_size(communicator) : 0,
        .root = root_process(stream, (uint32_t)values[ITS_COMMUNICATOR], (uint32_t)values[ROOT]),
        .request = nonblocking ? (uint32_t)values[ITS_REQUEST] : 0,
        .operation =
            values[OPERATION] < COUNT_OF(operations) ? operations[values[OPERATION]] : OPERATION_OTHER,
        .nonblocking = nonblocking,
        .inter = communicator && communicator->second,
    };
}

static void on_end(struct stream *stream, struct decoded *event)
{
    add_collective(stream, event, false);
}

static void on_complete(struct stream *stream, struct decoded *event)
{
    add_collective(stream, event, true);
}

const struct event_rule collective_rules[] = {
    {22, "MpiCollectiveBegin", "", on_begin},
    {23, "MpiCollectiveEnd", "bCwqq", on_end},
    {85, "NonBlockingCollectiveRequest", "q", on_request},
    {86, "NonBlockingCollectiveComplete", "bCwqqq", on_complete},
    {0},
};
