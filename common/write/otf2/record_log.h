/*
 * Keeps every track's records until the trace has ended, in a temporary file, and gives them back in order of
 * time. OTF2's library needs them in that order, and a buffer and a descriptor for each location that is
 * open.
 */
#ifndef TOPAJE_OTF2_RECORD_LOG_H
#define TOPAJE_OTF2_RECORD_LOG_H

#include "common/base/journal.h"
#include "common/base/sorter.h"
#include "common/model/event.h"

/* The beginning or the end of a call. */
struct stack_change {
    int64_t time;
    uint32_t value; /* NONE at the end. */
    uint32_t attributes, site;
};

/* Each comment names the fields that the kind uses. */
enum point_kind {
    POINT_SAMPLE,  /* type, amount, form. */
    POINT_INSTANT, /* type, value, amount, form. */
    POINT_FLUSH,   /* amount, which is its duration. */
    POINT_PAUSE,
    POINT_RESUME,

    POINT_POST,      /* request. */
    POINT_SEND,      /* request, comm, peer, tag, amount, nonblocking. */
    POINT_SEND_DONE, /* request. */
    POINT_RECEIVE,   /* request, comm, peer, tag, amount, and nonblocking if that is sure. */

    POINT_PUT,           /* request, peer, which is a track, and amount. */
    POINT_GET,           /* The same. */
    POINT_TRANSFER_DONE, /* request. */

    POINT_COLLECTIVE_BEGIN, /* request, nonblocking, comm. */
    POINT_COLLECTIVE_END, /* request, nonblocking, comm, peer, which is the root, operation, both amounts. */
};

/* The requests of collectives follow those of links. */
#define FIRST_COLLECTIVE_REQUEST (UINT64_C(1) << 48)

/* Any record but a change of the stack. */
struct point {
    int64_t time;
    uint64_t request; /* From 1. It also orders the points of one time, and is 0 in those that have none. */
    uint64_t amount, received;
    uint32_t track, attributes;
    union {
        uint32_t comm, type;
    };
    union {
        uint32_t peer, value;
    };
    union {
        uint32_t tag, operation, form;
    };
    uint8_t kind;
    bool nonblocking;
    /* Its place among the calls that begin and end at its very time: once so many MPI calls have begun; and
     * with `by_kind`, in the first call that makes such a record. If there is no such place, it comes after
     * them all. */
    uint8_t calls_before;
    bool by_kind;
};

struct track_log {
    struct journal changes, points;
    int64_t last_change, last_point; /* The latest times in the two journals. */
    struct point *recent; /* The newest points, in order. Those to come may still go between them. */
    size_t recent_count, recent_capacity;
    bool used;
};

struct record_log {
    struct track_log *tracks;
    size_t capacity, used_count;
    struct journal_file file;
    struct sorter *late; /* The points that came too late for `recent`. */
    const struct point *next_late;
    int64_t latest;
};

/* A failure of a temporary file refuses the run in `diagnostics`. */
void record_log_open(struct record_log *log, struct diagnostics *diagnostics);
/* Takes an ENTER or a LEAVE. Those of one track come in order of time. */
void record_log_add_change(struct record_log *log, uint32_t track, const struct event *event);
/* Notes that a record refers to the track. */
void record_log_use(struct record_log *log, uint32_t track);
/* Points may come in any order. */
void record_log_add_point(struct record_log *log, const struct point *point);
/* Ends the adding. */
void record_log_finish(struct record_log *log);
void record_log_free(struct record_log *log);

static inline bool record_log_has(const struct record_log *log, uint32_t track)
{
    return track < log->capacity && log->tracks[track].used;
}

/* The next record of each of a track's two lists. After the last, its time is INT64_MAX. */
struct log_reader {
    struct stack_change change;
    struct point point;

    struct record_log *log;
    struct journal_reader changes, points;
    struct point logged; /* The next point in the journal. */
};

/* Tracks are read once each, in the order of their ids. NONE stands for a track with no records. */
void log_reader_open(struct log_reader *reader, struct record_log *log, uint32_t track);
void log_reader_next_change(struct log_reader *reader);
void log_reader_next_point(struct log_reader *reader);
void log_reader_close(struct log_reader *reader);

#endif
