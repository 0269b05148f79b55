/* The plain values that flow from a reader to a writer. */
#ifndef TOPAJE_EVENT_H
#define TOPAJE_EVENT_H

#include <stdbool.h>

#include "common/base/mem.h"

#define NONE UINT32_MAX
#define NO_SITE 0U /* The site of which nothing is known. */

/*
 * Each comment starts with the member of the event's union that the kind uses, if any.
 * A writer gets ENTER, LEAVE, COUNTER, INSTANT, LINK and COLLECTIVE, and passes over those it has no use for.
 */
enum event_kind {
    EVENT_ENTER, /* state. The state named `value` begins. */
    EVENT_LEAVE, /* The state named `value` ends, or with NONE the innermost. */
    EVENT_TOUCH, /* A record with nothing to draw, which shows that the timeline exists at this time. */
    EVENT_RESET, /* All open states of the track end. */

    /* flat. Several sources may share the stack of a track, which then gets no ENTER. The source's innermost
     * state ends, and `value` begins unless it is NONE. Where values nest, a value ends nothing. */
    EVENT_SWITCH,

    EVENT_TASK_SWITCH, /* task. The thread now runs this task. */
    EVENT_TASK_END,    /* task. */

    EVENT_COUNTER, /* sample. */
    EVENT_INSTANT, /* sample. It is named by `value`, or by its number if that is NONE. */

    /* collective. These lie inside the state of a call, on its track. BEGIN is optional. Without it, the
     * member's part lasts as long as the call, wherever in it COLLECTIVE comes. The COLLECTIVE of a
     * non-blocking operation lies either in the call that completes it, and then a BEGIN lies in the call
     * that starts it; or in the call that starts it, and then a DONE may lie in the other. These share a
     * `request`, with FLAG_REQUEST, which is the only field of BEGIN and DONE. */
    EVENT_COLLECTIVE_BEGIN,
    EVENT_COLLECTIVE,
    EVENT_COLLECTIVE_DONE,

    EVENT_ENVELOPE, /* envelope. With NEED_ENVELOPES, it comes right after each link of a message. */

    /* half. The ends of a link named `value`. They pair first in, first out on the value, `comm`, `tag` and
     * both processes; or, if `peer` is NONE, on `comm` and `tag` alone. */
    EVENT_SEND,
    EVENT_RECEIVE,        /* With FLAG_REQUEST it pairs in the order of its POST. */
    EVENT_POST,           /* half.request. A receive is posted. */
    EVENT_SEND_DONE,      /* half.request. That SEND has completed, and can no longer be cancelled. */
    EVENT_SEND_CANCEL,    /* half.request. These two do nothing if no such request is pending. */
    EVENT_RECEIVE_CANCEL, /* half.request. */

    /* group. The ends of links named `value` between one root and each other member of a group. */
    EVENT_ROOT,
    EVENT_MEMBER,

    EVENT_PAIRED, /* paired. From the pairing: these two halves make one link. */

    EVENT_END, /* From no reader: the records have ended. What follows only closes the timelines. */

    /* These have a duration, of less than 2^60 ticks either way. */
    EVENT_INTERVAL, /* interval. A state with both its ends, on a track that gets no other kind of state. */
    EVENT_LINK,     /* link. A whole link from `track`, named `value`. `time` is its later end. */
};

enum event_flag {
    FLAG_SIZE = 1, /* These five tell that the field of that name is known. */
    FLAG_MARK = 2,
    FLAG_TASK = 4,
    FLAG_TAG = 8,
    FLAG_REQUEST = 16,
    FLAG_REMOTE = 32,       /* Its timeline need not exist then, as for a half that another one recorded. */
    FLAG_OPTIONAL = 64,     /* A RECEIVE that counts only if its SEND is already waiting. */
    FLAG_HIDDEN = 128,      /* An INTERVAL or a link that one of the reader's own options leaves out. */
    FLAG_UNCUT_START = 256, /* An INTERVAL that is left out, not clipped, if a window starts inside it. */
    FLAG_UNCUT_END = 512,   /* The same if a window ends inside it. */
    /* No link, but the receiving side of the whole message with the same `serial`: it goes from the posting
     * of the receive to its completion. */
    FLAG_POSTING = 1024,
    FLAG_NOTICE = 2048,   /* What the pairing tells the analysis; see pair.h. No writer gets such a one. */
    FLAG_SURVEY = 4096,   /* A TOUCH from skim() that stands for no record, and is only for the survey. */
    FLAG_FETCHED = 8192,  /* A one-sided transfer that its destination has issued, and not its source. */
    FLAG_SITE = 8192,     /* An ENTER or a SWITCH whose `site` is known. */
    FLAG_CLIPPED = 16384, /* An ENTER that a window has moved to its start; `clipped` is known. */
    /* Within the pairing: an MPI call has begun on the half's timeline at this very time, and before it. */
    FLAG_IN_NEW_CALL = 32768,
};

enum number_form {
    NUMBER_WHOLE,
    NUMBER_INTEGER,
    NUMBER_REAL,
};

struct number {
    union {
        uint64_t whole;
        int64_t integer;
        double real;
    };
    enum number_form form;
};

/* What --analyse knows of a wait. */
struct wait_details {
    uint32_t call;                   /* A value. */
    uint32_t cause;                  /* The process that is waited for, */
    uint32_t cause_call, cause_site; /* and its call, which may be NONE. */
    double direct_share;             /* The part of it that the cause has not merely passed on. */
};

struct state {
    union {
        struct {
            uint64_t size; /* Of the call's message. */
            uint64_t mark; /* The number that the trace gives that message. */
            uint64_t task; /* That the state belongs to. */
        };
        struct wait_details wait; /* If its type is TYPE_IS_WAITS. */
    };
    int64_t clipped; /* How much earlier the state really began. */
    uint32_t site;   /* From which the call was made. Read it with event_site(). */
};

struct flat {
    uint32_t source;
    bool nested;   /* Even if the type is not found to nest. */
    uint32_t site; /* With FLAG_SITE: that of the state which begins. */
};

struct interval {
    int64_t duration;
    bool endless; /* It lasts until the next, or as long as its timeline. */
};

/* A task that opens a parallel region keeps its states on the thread, while that region's tasks run. */
enum task_nesting {
    TASK_SWITCHES,
    TASK_HOLDS,   /* In place of a switch: the running task stays below those that follow. */
    TASK_GOES_ON, /* In place of a switch: that region has ended, and the task runs again. */
};

struct task {
    uint64_t team;
    uint64_t id;   /* The creating thread << 32 | its generation. */
    bool implicit; /* The thread's own work, which never moves to another. */
    enum task_nesting nesting;
};

struct sample {
    struct number number;
    uint32_t type;
    bool relative; /* A real number to add to the counter's last value. No writer gets such a one. */
    bool restarts; /* The counter was not running since its previous sample, so this one is no amount. */
    int64_t age;   /* How long before the event's time it was taken, if a window has moved it to its start. */
};

struct half {
    uint64_t size, mark;
    uint64_t comm;    /* In a message, its low 32 bits are the communicator's number. */
    uint64_t request; /* Its id in the process, which may be used again. */
    uint32_t peer;    /* The process at the other end, or NONE. */
    uint32_t tag;
};

struct group_half {
    uint64_t size, mark; /* On the side that sends. */
    uint64_t comm;       /* 0 if the trace does not tell. */
    uint32_t root;       /* In a MEMBER: the root's process. */
    uint32_t members;    /* In a ROOT: how many there are, itself included. */
    bool to_root;        /* The links end at the root; else they start there. */
};

struct collective {
    uint64_t sent, received; /* Bytes, with FLAG_SIZE. */
    uint64_t comm;     /* The communicator's number, which all its members share; see communicators.h. */
    uint32_t members;  /* How many there are, in both groups of an inter-communicator; 0 if not known. */
    uint32_t root;     /* A process; NONE if there is none, or this member does not tell. */
    uint32_t request;  /* Its id in the process, which may be used again. */
    uint8_t operation; /* See collective.h. */
    bool nonblocking, inter;
};

/* The records of a message, in their order on each side. Only a non-blocking side has both. */
enum message_step {
    MESSAGE_SEND,
    MESSAGE_SEND_DONE,
    MESSAGE_POST,
    MESSAGE_RECEIVE,
    MESSAGE_STEPS,
};

/* What a link has no room for. Its times are relative to the link's, so that they move with it. */
struct envelope {
    int64_t send_lasts;              /* From the link's start until the send's request completes. */
    int64_t receive_lasts;           /* From the posting of the receive until the link's end. */
    uint32_t done_track, post_track; /* Those of these two steps; NONE if there is no such request. */
    uint32_t comm;                   /* The communicator's number, or NONE if the trace does not tell. */
    /* For each step, its FLAG_IN_NEW_CALL. It means nothing without `comm`, since such a trace has its
     * messages apart from its calls. */
    bool in_new_call[MESSAGE_STEPS];
};

struct link {
    int64_t duration; /* Negative if it ends before it starts. */
    uint64_t size;
    uint64_t mark;   /* With FLAG_MARK, the number that the trace gives it; else its tag. */
    uint64_t serial; /* Once paired: how many links started before it. */
    uint32_t to;     /* A track. */
    uint32_t tag;
};

/* Each SEND and RECEIVE that is handed on as a notice has the next number, from 1. */
struct paired {
    uint32_t send, receive;
};

struct event {
    int64_t time; /* The reader's ticks; from the merge on, nanoseconds since the first record. */
    uint32_t track;
    uint32_t value;
    uint8_t kind;
    uint16_t flags;
    uint32_t attributes; /* See attributes.h; 0 for none. */
    union {
        struct half half; /* First, as the largest, so that an initializer clears them all. */
        struct state state;
        struct flat flat;
        struct interval interval;
        struct task task;
        struct sample sample;
        struct group_half group;
        struct collective collective;
        struct link link;
        struct envelope envelope;
        struct paired paired;
    };
};

/* A batch. Starts zeroed. */
struct events {
    struct event *items;
    size_t count, capacity;
};

void events_grow(struct events *events, size_t capacity);
void events_free(struct events *events);

/* Room for `more` events at the end. The caller adds to `count` what it has used. */
static inline struct event *events_room(struct events *events, size_t more)
{
    if (UNLIKELY(events->count + more >= events->capacity))
        events_grow(events, events->count + more + 1);
    return events->items + events->count;
}

/* Appends an event whose other fields are zero. The pointer is valid until the next addition. */
static inline struct event *events_add(struct events *events, enum event_kind kind, int64_t time,
                                       uint32_t track, uint32_t value)
{
    struct event *event = events_room(events, 1);
    events->count++;
    *event = (struct event){.time = time, .track = track, .value = value, .kind = (uint8_t)kind};
    return event;
}

static inline struct event *events_copy(struct events *events, const struct event *from)
{
    struct event *event = events_room(events, 1);
    events->count++;
    *event = *from;
    return event;
}

/* Appends those from `from` up to `end`, which must not be its own. */
static inline void events_append(struct events *events, const struct event *from, const struct event *end)
{
    while (from != end)
        events_copy(events, from++);
}

/* Appends a COUNTER, or an INSTANT that is named by its number. */
static inline struct event *events_add_sample(struct events *events, enum event_kind kind, int64_t time,
                                              uint32_t track, uint32_t type, struct number number)
{
    struct event *event = events_add(events, kind, time, track, NONE);
    event->sample.type = type;
    event->sample.number = number;
    return event;
}

static inline struct number number_whole(uint64_t whole)
{
    return (struct number){.whole = whole, .form = NUMBER_WHOLE};
}

static inline struct number number_integer(int64_t integer)
{
    return (struct number){.integer = integer, .form = NUMBER_INTEGER};
}

static inline struct number number_real(double real)
{
    return (struct number){.real = real, .form = NUMBER_REAL};
}

static inline double number_as_real(struct number number)
{
    return number.form == NUMBER_REAL      ? number.real
           : number.form == NUMBER_INTEGER ? (double)number.integer
                                           : (double)number.whole;
}

/* Where the call that an ENTER begins was made, or NO_SITE. */
static inline uint32_t event_site(const struct event *enter)
{
    return enter->flags & FLAG_SITE ? enter->state.site : NO_SITE;
}

/* Whether the event is one of those that become links. */
static inline bool event_is_for_pairing(const struct event *event)
{
    return event->kind >= EVENT_SEND && event->kind != EVENT_INTERVAL;
}

/* 1 for an ENTER, -1 for a LEAVE, else 0. */
static inline int64_t event_depth_change(const struct event *event)
{
    static const int8_t changes[EVENT_LINK + 1] = {[EVENT_ENTER] = 1, [EVENT_LEAVE] = -1};
    return changes[event->kind];
}

static inline int64_t link_start(const struct event *event)
{
    return event->time - MAX(event->link.duration, 0);
}

static inline int64_t link_end(const struct event *event)
{
    return event->time + MIN(event->link.duration, 0);
}

/* How far in time a file has come when it holds this link. A posting tells nothing of that. */
static inline int64_t link_place(const struct event *event)
{
    return event->flags & FLAG_POSTING ? INT64_MIN : MIN(link_start(event), link_end(event));
}

static inline void link_set_times(struct event *event, int64_t start, int64_t end)
{
    event->time = MAX(start, end);
    event->link.duration = end - start;
}

#endif
