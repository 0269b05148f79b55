/* One-sided transfers, between ranks or between a host and its devices. */
#include "otf22paje/stream.h"

static const struct flaw_kind flaw_unknown_target = {
    .what = "one-sided transfers whose target is no rank of the trace",
    .advice = "their arrows stay on the origin"};

static uint32_t target_track(struct stream *stream, OTF2_RmaWinRef ref, uint32_t rank)
{
    struct archive *archive = stream->archive;
    const struct window *window = catalog_get(&archive->windows, ref);
    const struct location *target =
        window ? archive_peer(archive, stream->location, window->communicator_ref, rank) : NULL;
    if (target && target->track != NONE)
        return target->track;
    diagnostics_flaw(archive->diagnostics, &flaw_unknown_target, 1);
    return stream_track(stream);
}

static OTF2_CallbackCode issue(struct stream *stream, OTF2_RmaWinRef window, struct transfer transfer)
{
    transfers_issue(&stream->transfers, stream->out, (struct key){window, transfer.mark, 0}, transfer);
    return stream_touch(stream, (OTF2_TimeStamp)transfer.start);
}

static OTF2_CallbackCode on_put(RECORD, OTF2_RmaWinRef window, uint32_t rank, uint64_t size,
                                uint64_t matching)
{
    uint32_t origin = stream_track(user), target = target_track(user, window, rank);
    return issue(user, window,
                 (struct transfer){(int64_t)time, size, matching, .from = origin, .to = target});
}

static OTF2_CallbackCode on_get(RECORD, OTF2_RmaWinRef window, uint32_t rank, uint64_t size,
                                uint64_t matching)
{
    uint32_t origin = stream_track(user), target = target_track(user, window, rank);
    return issue(user, window,
                 (struct transfer){(int64_t)time, size, matching, .from = target, .to = origin});
}

static OTF2_CallbackCode on_atomic(RECORD, OTF2_RmaWinRef window, uint32_t rank,
                                   OTF2_RmaAtomicType type UNUSED, uint64_t sent, uint64_t received UNUSED,
                                   uint64_t matching)
{
    return on_put(location_ref, time, position, user, attributes, window, rank, sent, matching);
}

/* The first completion counts: a remote one may follow the local one. */
static OTF2_CallbackCode on_complete(RECORD, OTF2_RmaWinRef window, uint64_t matching)
{
    struct stream *stream = user;
    transfers_complete(&stream->transfers, stream->out, (struct key){window, matching, 0}, (int64_t)time);
    return stream_touch(stream, time);
}

void rma_register(OTF2_EvtReaderCallbacks *table)
{
    OTF2_EvtReaderCallbacks_SetRmaPutCallback(table, on_put);
    OTF2_EvtReaderCallbacks_SetRmaGetCallback(table, on_get);
    OTF2_EvtReaderCallbacks_SetRmaAtomicCallback(table, on_atomic);
    OTF2_EvtReaderCallbacks_SetRmaOpCompleteBlockingCallback(table, on_complete);
    OTF2_EvtReaderCallbacks_SetRmaOpCompleteNonBlockingCallback(table, on_complete);
    OTF2_EvtReaderCallbacks_SetRmaOpCompleteRemoteCallback(table, on_complete);
}
