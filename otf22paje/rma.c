/* One-sided transfers, between ranks or between a host and its devices. */
#include "otf22paje/stream.h"

/* The first fields of each record here. */
enum {
    WINDOW,
    TARGET
};

static const struct flaw_kind flaw_unknown_target = {
    .what = "one-sided transfers whose target is no rank of the trace",
    .advice = "their arrows stay on the origin"};

static uint32_t target_track(struct stream *stream, const struct decoded *event)
{
    struct archive *archive = stream->archive;
    const struct window *window = catalog_get(&archive->windows, event->values[WINDOW]);
    const struct location *target = window ? archive_peer(archive, stream->location, window->communicator_ref,
                                                          (uint32_t)event->values[TARGET])
                                           : NULL;
    if (target && target->track != NONE)
        return target->track;
    if (target != stream->location)
        diagnostics_flaw(stream_diagnostics(stream), &flaw_unknown_target, 1);
    return stream_track(stream);
}

static void issue(struct stream *stream, struct decoded *event, uint64_t size, uint64_t matching,
                  bool fetches)
{
    uint32_t origin = stream_track(stream), target = target_track(stream, event);
    struct transfer transfer = {event->time,
                                size,
                                matching,
                                .from = fetches ? target : origin,
                                .to = fetches ? origin : target,
                                .attributes = stream_attributes(stream, &event->record),
                                .flags = fetches ? FLAG_FETCHED : 0};
    transfers_issue(&stream->transfers, stream->out, (struct key){event->values[WINDOW], matching, 0},
                    transfer);
    stream_touch(stream, event);
}

static void on_put(struct stream *stream, struct decoded *event)
{
    issue(stream, event, event->values[2], event->values[3], false);
}

static void on_get(struct stream *stream, struct decoded *event)
{
    issue(stream, event, event->values[2], event->values[3], true);
}

/* One link has the bytes of both directions, and points the way that more of them go. */
static void on_atomic(struct stream *stream, struct decoded *event)
{
    uint64_t sent = event->values[3], received = event->values[4];
    issue(stream, event, sent + received, event->values[5], received > sent);
}

/* The first completion counts: a remote one may follow the local one. */
static void on_transfer_complete(struct stream *stream, struct decoded *event)
{
    struct key key = {event->values[WINDOW], event->values[1], 0};
    transfers_complete(&stream->transfers, stream->out, key, event->time);
    stream_touch(stream, event);
}

const struct event_rule rma_rules[] = {
    {46, "RmaPut", "Wwqq", on_put},
    {47, "RmaGet", "Wwqq", on_get},
    {48, "RmaAtomic", "Wwbqqq", on_atomic},
    {49, "RmaOpCompleteBlocking", "Wq", on_transfer_complete},
    {50, "RmaOpCompleteNonBlocking", "Wq", on_transfer_complete},
    {52, "RmaOpCompleteRemote", "Wq", on_transfer_complete},
    {0},
};
