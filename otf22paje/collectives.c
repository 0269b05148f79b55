/* MPI's collective operations, for the outputs that need them. */
#include "common/model/collective.h"
#include "otf22paje/stream.h"

/* The root of an inter-communicator's operation says this of itself. */
#define ROOT_SELF (UINT32_MAX - 1)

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
    return stream->archive->reading->needs & NEED_COLLECTIVES;
}

static uint32_t root_process(struct stream *stream, uint32_t communicator, uint32_t rank)
{
    const struct location *root = rank == ROOT_SELF ? stream->location
                                  : rank >= ROOT_SELF - 1
                                      ? NULL
                                      : archive_peer(stream->archive, stream->location, communicator, rank);
    return root ? root->owner->process : NONE;
}

static void describe_members(struct stream *stream, uint32_t ref, struct collective *collective)
{
    const struct communicator *communicator = catalog_get(&stream->archive->communicators, ref);
    const struct group *group = archive_team(stream->archive, ref);
    collective->comm = ref;
    if (!group || communicator->other_group_ref != NONE)
        return;
    collective->members = group->size;
    /* All processes share one id for their own communicators. */
    if (group->type == OTF2_GROUP_TYPE_COMM_SELF) {
        collective->members = 1;
        collective->comm |= (stream->location->owner->process + UINT64_C(1)) << 32;
    }
}

static OTF2_CallbackCode on_begin(RECORD)
{
    if (!is_needed(user))
        return stream_touch(user, time);
    stream_add(user, EVENT_COLLECTIVE_BEGIN, time, 0);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode add_collective(struct stream *stream, OTF2_TimeStamp time, uint8_t operation,
                                        uint32_t communicator, uint32_t root, struct collective collective)
{
    if (!is_needed(stream))
        return stream_touch(stream, time);
    struct event *event = stream_add(stream, EVENT_COLLECTIVE, time, 0);
    collective.operation = operation < COUNT_OF(operations) ? operations[operation] : OPERATION_OTHER;
    collective.root = root_process(stream, communicator, root);
    describe_members(stream, communicator, &collective);
    event->flags = FLAG_SIZE;
    event->collective = collective;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_end(RECORD, OTF2_CollectiveOp operation, OTF2_CommRef communicator, uint32_t root,
                                uint64_t sent, uint64_t received)
{
    return add_collective(user, time, operation, communicator, root,
                          (struct collective){.sent = sent, .received = received});
}

#if OTF2_VERSION_MAJOR >= 3
static OTF2_CallbackCode on_complete(RECORD, OTF2_CollectiveOp operation, OTF2_CommRef communicator,
                                     uint32_t root, uint64_t sent, uint64_t received, uint64_t request UNUSED)
{
    return add_collective(user, time, operation, communicator, root,
                          (struct collective){.sent = sent, .received = received, .nonblocking = true});
}
#endif

void collectives_register(OTF2_EvtReaderCallbacks *table)
{
    OTF2_EvtReaderCallbacks_SetMpiCollectiveBeginCallback(table, on_begin);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(table, on_end);
#if OTF2_VERSION_MAJOR >= 3
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(table, on_complete);
#endif
}
