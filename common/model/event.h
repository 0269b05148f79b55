/* The plain values that flow from a reader to a writer. */
#ifndef TOPAJE_EVENT_H
#define TOPAJE_EVENT_H

#include <stdbool.h>

#include "common/base/mem.h"

#define NONE UINT32_MAX

/*
 * Every event has `time` and `track`; the other fields count only where they are named here.
 * A writer gets ENTER, LEAVE, COUNTER, TEXT, INSTANT and LINK: balanced, and in order on each track.
 */
enum event_kind {
    EVENT_ENTER, /* id: value. Extra fields: FLAG_SIZE and `size`, FLAG_MARK or FLAG_TASK and `request`. */
    EVENT_LEAVE, /* id: value, or NONE for the innermost state. */
    EVENT_TOUCH, /* A record with nothing to draw, which shows that the timeline is still alive. */

    /* Several independent sources, told apart by `tag`, may share the stack of a track; a track that gets
     * these gets no ENTER. Ends the source's innermost state, then starts value `id` unless that is NONE.
     * With FLAG_NESTED, or in a type found to nest, a value ends nothing. */
    EVENT_SWITCH,

    EVENT_TASK_SWITCH, /* The thread now runs task (comm, request); with FLAG_IMPLICIT, its own. */
    EVENT_TASK_END,    /* request is creating thread << 32 | generation. */

    EVENT_COUNTER, /* id: type. `number`, as its flags say. */
    EVENT_TEXT,    /* A piece of the next INSTANT's extra field: see events_add_text(). */
    EVENT_INSTANT, /* tag: type. id: value, or NONE to show `number`. */

    /* Halves of an arrow of kind `link`. id: the other side's process. They pair first in, first out on
     * (link, comm, sender's process, receiver's process, tag). */
    EVENT_SEND,           /* FLAG_SIZE and `size`. Its Mark is `request` with FLAG_MARK, else the tag. */
    EVENT_RECEIVE,        /* FLAG_REQUEST: it completes the POST of `request`, and pairs in that order. */
    EVENT_POST,           /* A receive is posted. request: its id in the process, which may be reused. */
    EVENT_SEND_DONE,      /* request: that of a SEND with FLAG_REQUEST, which can no longer be cancelled. */
    EVENT_SEND_CANCEL,    /* These two do nothing if no such request is pending. */
    EVENT_RECEIVE_CANCEL, /* request: that of a POST. */

    /* A rooted collective draws an arrow between the root and each other member: from the root for LINK_1TN
     * and LINK_1TA, else to it. The sending side has FLAG_SIZE, `size` and `request` (the Mark). */
    EVENT_ROOT,   /* link, comm (0 if unknown), tag: how many members the communicator has. */
    EVENT_MEMBER, /* link, comm as at the root, id: the root's process. */

    /* These have a `duration`, of less than 2^60 ticks either way. */
    EVENT_INTERVAL, /* A flat state, on a track that gets no other kind of state. id: value. */
    EVENT_LINK,     /* A whole arrow from `track` to track `id`; `time` is its later end, and `duration` is
                       negative if it ends before it starts. link, FLAG_SIZE, size, request (the Mark). */
};

enum event_flag {
    FLAG_SIZE = 1,
    FLAG_MARK = 2,
    FLAG_TASK = 4,
    FLAG_REQUEST = 4,
    FLAG_REMOTE = 8,    /* A half that another timeline recorded: no sign of life of its own. */
    FLAG_OPTIONAL = 16, /* A RECEIVE that counts only if its SEND is already waiting. */
    FLAG_NESTED = 1,
    FLAG_IMPLICIT = 1,
    FLAG_ENDLESS = 1, /* An INTERVAL that lasts until the next, or as long as its timeline. */
    FLAG_SIGNED = 1,  /* Without either, `number` is unsigned. */
    FLAG_REAL = 2,
};

enum link_kind {
    LINK_PTP,
    LINK_RMA,
    LINK_COPY,
    LINK_TASK,
    LINK_FORK,
    LINK_1TN,
    LINK_NT1,
    LINK_1TA,
    LINK_AT1,
    LINK_KINDS,
};

extern const char *const link_names[LINK_KINDS];

union number {
    uint64_t whole;
    int64_t integer;
    double real;
};

struct event {
    int64_t time; /* The reader's ticks; from the merge on, nanoseconds since the first record. */
    uint32_t track;
    uint32_t id;
    uint8_t kind, flags, link;
    uint8_t tag_high; /* A LINK that reaches a writer has its serial number in `tag` and here. */
    uint32_t tag;
    union {
        struct {
            union {
                uint64_t size;
                union number number;
            };
            uint64_t request;
            union {
                uint64_t comm;
                int64_t duration;
            };
        };
        char text[24];
    };
};

/* A batch. Starts zeroed. */
struct events {
    struct event *items;
    size_t count, capacity;
};

void events_grow(struct events *events, size_t capacity);
void events_free(struct events *events);
/* Adds the TEXT events for an INSTANT, which must come next, with the same time and track. */
void events_add_text(struct events *events, int64_t time, uint32_t track, const char *text, size_t length);

/* Room for `more` events at the end. The caller adds to `count` what it has used. */
static inline struct event *events_room(struct events *events, size_t more)
{
    if (UNLIKELY(events->count + more >= events->capacity))
        events_grow(events, events->count + more + 1);
    return events->items + events->count;
}

/* Appends an event whose other fields are zero. The pointer is valid until the next addition. */
static inline struct event *events_add(struct events *events, enum event_kind kind, int64_t time,
                                       uint32_t track, uint32_t id)
{
    struct event *event = events_room(events, 1);
    events->count++;
    *event = (struct event){.time = time, .track = track, .id = id, .kind = (uint8_t)kind};
    return event;
}

static inline struct event *events_copy(struct events *events, const struct event *from)
{
    struct event *event = events_room(events, 1);
    events->count++;
    *event = *from;
    return event;
}

static inline int64_t link_start(const struct event *link)
{
    return link->time - MAX(link->duration, 0);
}

static inline int64_t link_end(const struct event *link)
{
    return link->time + MIN(link->duration, 0);
}

static inline void link_set_times(struct event *link, int64_t start, int64_t end)
{
    link->time = MAX(start, end);
    link->duration = end - start;
}

static inline uint64_t link_serial(const struct event *link)
{
    return (uint64_t)link->tag_high << 32 | link->tag;
}

#endif
