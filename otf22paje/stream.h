/* The records of one location, as the library hands them to our callbacks. */
#ifndef TOPAJE_OTF2_STREAM_H
#define TOPAJE_OTF2_STREAM_H

#include "common/model/transfers.h"
#include "otf22paje/archive.h"

/* The values of a sampled call stack. Starts zeroed. */
struct frames {
    uint32_t *values;
    size_t count, capacity;
};

/* Starts zeroed, apart from `archive`, `location` and the diagnostics of `transfers`. */
struct stream {
    struct archive *archive;
    struct location *location;
    struct events *out;
    int64_t last_time;

    bool forking; /* A fork waits for the record that names its team. */
    OTF2_TimeStamp fork_time;
    uint32_t fork_size;

    struct transfers transfers;
    struct frames shown, sampled; /* Outermost first, and innermost first. */
    uint32_t sample_track;        /* Valid while frames are shown. */
    bool paused;                  /* The measurement is off. */
};

#define UNUSED __attribute__((unused))
/* The parameters that every callback starts with. */
#define RECORD                                                                                       \
    OTF2_LocationRef location_ref UNUSED, OTF2_TimeStamp time, uint64_t position UNUSED, void *user, \
        OTF2_AttributeList *attributes UNUSED

/* The stream's timeline. A location for metrics gets one only if it records something else. */
static inline uint32_t stream_track(struct stream *stream)
{
    if (UNLIKELY(stream->location->track == NONE))
        archive_add_timeline(stream->archive, stream->location);
    return stream->location->track;
}

static inline struct event *stream_add(struct stream *stream, enum event_kind kind, OTF2_TimeStamp time,
                                       uint32_t id)
{
    return events_add(stream->out, kind, (int64_t)time, stream_track(stream), id);
}

/* For a record that draws nothing. */
static inline OTF2_CallbackCode stream_touch(struct stream *stream, OTF2_TimeStamp time)
{
    if (stream->location->track != NONE)
        stream_add(stream, EVENT_TOUCH, time, 0);
    return OTF2_CALLBACK_SUCCESS;
}

/* The same, and counts the record under its kind's name. */
static inline OTF2_CallbackCode stream_leave_out(struct stream *stream, OTF2_TimeStamp time, const char *kind)
{
    diagnostics_named_flaw(stream->archive->diagnostics, &flaw_not_drawn, kind, 1);
    return stream_touch(stream, time);
}

/* Each of these files handles a family of records. */
void states_register(OTF2_EvtReaderCallbacks *table);
void messages_register(OTF2_EvtReaderCallbacks *table);
void collectives_register(OTF2_EvtReaderCallbacks *table);
void threads_register(OTF2_EvtReaderCallbacks *table);
void rma_register(OTF2_EvtReaderCallbacks *table);
void counters_register(OTF2_EvtReaderCallbacks *table);
void undrawn_register(OTF2_EvtReaderCallbacks *table);

/* Ends what is still open at the stream's last time. */
void states_finish(struct stream *stream);

#endif
