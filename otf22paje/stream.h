/* The events of one location, and the functions that turn each kind into ours. */
#ifndef TOPAJE_OTF2_STREAM_H
#define TOPAJE_OTF2_STREAM_H

#include "common/model/transfers.h"
#include "otf22paje/archive.h"
#include "otf22paje/local.h"
#include "otf22paje/records.h"

/* The values of a sampled call stack. Starts zeroed. */
struct frames {
    uint32_t *values;
    size_t count, capacity;
};

/* A task that has opened a parallel region, in which other tasks run. */
struct enclosing_task {
    uint64_t id;
    uint32_t team, inner_team;
};

/* What a stream remembers from its earlier records, in plain bytes. */
struct memory {
    struct clock clock;
    int64_t last_time;
    uint32_t track;       /* NONE while the location has only recorded counters. */
    uint32_t frame_track; /* Valid while frames are shown. */
    bool paused;          /* The measurement is off. */

    bool forking; /* A fork waits for the record that names its team. */
    uint32_t fork_size;
    int64_t fork_time;
    uint32_t team; /* The last that began. */

    bool in_task; /* An explicit one. */
    uint32_t task_team;
    uint64_t task;
};

/* An event of the archive, with its time corrected and its ids made global. */
struct decoded {
    int64_t time;
    uint64_t values[6]; /* Its first fields, as its kind lists them. */
    struct record record;
};

struct stream {
    struct archive *archive;
    struct location *location;
    const struct local *local;
    struct records records;
    struct events *out;
    struct frames sampled;      /* Room for one sample's frames, innermost first. */
    struct catalog look_aheads; /* For each metric that looks back, the reading that finds its next values. */
    struct decoded event;       /* The one being decoded. */
    bool postponed;             /* It is not plain, and its fields are all that has been taken of it. */

    /* A snapshot holds these, and the position of `records`. */
    struct memory memory;
    struct transfers transfers;
    struct frames shown; /* Outermost first. */
    struct enclosing_task *enclosing;
    size_t enclosing_count, enclosing_capacity;
    struct map counters;     /* As archive.counters, for metrics that belong to whoever writes them. */
    struct map seen_metrics; /* Of those that look back. */
};

/*
 * How to decode one kind. In `fields`, b is a byte, w and q are packed numbers of 32 and 64 bits, and t is a
 * time. A capital is an id: S of a string, R a region, M a metric, C a communicator, P a parameter, W a
 * window and X a calling context. A function that takes further fields does nothing else if they are bad.
 */
struct event_rule {
    uint8_t kind;
    const char *name; /* As in OTF2. NULL ends a list. */
    const char *fields;
    void (*take)(struct stream *stream, struct decoded *event);
};

/* Each of these files handles a family of records. */
extern const struct event_rule state_rules[], message_rules[], collective_rules[], thread_rules[],
    rma_rules[], counter_rules[], undrawn_rules[];

/*
 * Whether a record of the family adds no definition, and uses nothing that streams share and change; see
 * read_plain() in reader.h. That must hold for all records of the other families.
 */
typedef bool plain_test(const struct stream *stream, const struct decoded *event);
plain_test state_is_plain, counter_is_plain;

static inline struct diagnostics *stream_diagnostics(const struct stream *stream)
{
    return stream->records.input->diagnostics;
}

/* The stream's timeline. A location for metrics gets one only if it records something else. */
static inline uint32_t stream_track(struct stream *stream)
{
    if (UNLIKELY(stream->memory.track == NONE))
        stream->memory.track = archive_late_timeline(stream->archive, stream->location);
    return stream->memory.track;
}

static inline uint32_t stream_process(struct stream *stream)
{
    return track_at(stream->archive->defs, stream_track(stream))->process;
}

static inline struct event *stream_add(struct stream *stream, enum event_kind kind, int64_t time, uint32_t id)
{
    return events_add(stream->out, kind, time, stream_track(stream), id);
}

/* For a record that draws nothing. */
static inline void stream_touch(struct stream *stream, struct decoded *event)
{
    if (stream->memory.track != NONE)
        stream_add(stream, EVENT_TOUCH, event->time, 0);
}

/* undrawn.c. The same, and counts the record under its kind's name. */
void stream_leave_out(struct stream *stream, struct decoded *event, const char *name);

/* attributes.c. */
bool attributes_are_whole(struct fields list);
uint32_t attributes_store(struct stream *stream, struct fields list);

/* The handle of the record's attributes: 0 if it has none, or no output needs them. */
static inline uint32_t stream_attributes(struct stream *stream, const struct record *record)
{
    return UNLIKELY(record->attributes.at) ? attributes_store(stream, record->attributes) : 0;
}

/* states.c. Ends what is still open at the stream's last time. */
void states_finish(struct stream *stream);

#endif
