/*
 * What a trace defines, under dense ids. A reader may add definitions at any time, and they never move, so
 * later stages on other threads can look up any id that an event has brought them. Only what exists when
 * the first batch of each stream has been read is laid out in order; from then on, `sealed` is set and a
 * definition that events have used must not change.
 *
 * Past a limit, a function refuses the run (see diagnostics.h) and returns id 0.
 */
#ifndef TOPAJE_DEFS_H
#define TOPAJE_DEFS_H

#include "common/base/diagnostics.h"
#include "common/base/limits.h"
#include "common/model/event.h"
#include "common/model/names.h"

/* A host, or something that holds hosts or devices. */
struct node {
    const char *name;
    uint32_t parent; /* Or NONE. */
};

struct process {
    uint64_t rank;
    uint32_t application; /* From 0. */
    uint32_t host;        /* A node, or NONE. */
    const char *label;    /* The trace's own, or NULL. */
};

enum track_kind {
    TRACK_THREAD,  /* A timeline: rank3 for `number` 0, else rank3.2. */
    TRACK_DEVICE,  /* A timeline: rank3.gpu0, numbered in the order of `number`. */
    TRACK_SIDE,    /* States of another type, beside a timeline. */
    TRACK_PROCESS, /* Counters of a process. */
    TRACK_NODE,    /* Counters of a node. */
};

struct track {
    enum track_kind kind;
    uint32_t process; /* NONE for a node. */
    uint32_t owner;   /* The timeline of a SIDE, the node of a NODE, else the track itself. */
    uint32_t type;    /* Of its states. */
    uint64_t number;
    uint64_t id;       /* For --names=id; the track's index unless the reader sets it. */
    const char *label; /* For --names=trace, or NULL. */
};

enum type_kind {
    TYPE_STATE,
    TYPE_INSTANT,
    TYPE_COUNTER,
};

enum {
    MAIN_TYPE = 0
}; /* STATE, the type of every timeline's states. */

struct type {
    enum type_kind kind;
    const char *name;
    bool intervals; /* Set by the reader: its states come as INTERVAL events. */
    bool guessed;   /* Set by the reader: whether its SWITCH events nest is to be found out from them. */
    bool nested;    /* What was found. */
};

/* The name of a state or of an instant. */
struct value {
    const char *name;
    uint32_t type;
    uint32_t colour; /* 0xRRGGBB: derived from the name unless the reader sets it. */
    bool mpi;        /* By its name, or set by the reader. */
    bool hidden;     /* Left out by one of the reader's own options. */
    bool task;       /* A LEAVE of one task may close another, since tasks are renamed as they run. */
};

enum {
    TABLE_CHUNK = 1024
};

struct table {
    void *chunks[LIMIT_NAMES / TABLE_CHUNK];
    uint32_t count; /* For the reader's thread, or once that has ended. */
};

struct defs {
    double ticks_per_second; /* 1e9 unless the reader sets it; from 1e-3 to 1e18. */
    bool literal_times;      /* Count from tick 0, not from the first record. */
    bool normalize_mpi, sealed;
    struct table nodes, processes, tracks, types, values;
    struct map index;
    struct names names;
    struct arena arena;
    struct diagnostics *diagnostics;
};

struct defs *defs_open(struct diagnostics *diagnostics, bool normalize_mpi);
void defs_close(struct defs *defs);

/* Each returns the id of that definition, and adds it if it is new. Names are taken as the trace spells
 * them, and stored fit for any output (names.h). */
uint32_t defs_node(struct defs *defs, uint32_t parent, const char *name);
uint32_t defs_process(struct defs *defs, uint32_t application, uint64_t rank);
uint32_t defs_thread(struct defs *defs, uint32_t process, uint64_t number);
uint32_t defs_device(struct defs *defs, uint32_t process, uint64_t number);
uint32_t defs_side_track(struct defs *defs, uint32_t timeline, uint32_t type);
/* The side track, and the state on it, for the time that a tracer spends writing its buffer. */
uint32_t defs_flush_track(struct defs *defs, uint32_t timeline);
uint32_t defs_flush_value(struct defs *defs);
uint32_t defs_process_track(struct defs *defs, uint32_t process);
uint32_t defs_node_track(struct defs *defs, uint32_t node);
uint32_t defs_type(struct defs *defs, enum type_kind kind, const char *name);
/* Types of one name and different numbers, from 1, stay apart. */
uint32_t defs_numbered_type(struct defs *defs, enum type_kind kind, const char *name, uint64_t number);
uint32_t defs_value(struct defs *defs, uint32_t type, const char *name);

/* A copy that lives as long as the definitions, for a label. NULL for a blank text. */
const char *defs_label(struct defs *defs, const char *text);

#define DEFS_AT(name, table)                                                           \
    static inline struct name *name##_at(const struct defs *defs, uint32_t id)         \
    {                                                                                  \
        return (struct name *)defs->table.chunks[id / TABLE_CHUNK] + id % TABLE_CHUNK; \
    }

DEFS_AT(node, nodes)
DEFS_AT(process, processes)
DEFS_AT(track, tracks)
DEFS_AT(type, types)
DEFS_AT(value, values)

static inline bool track_is_timeline(const struct track *track)
{
    return track->kind <= TRACK_DEVICE;
}

#endif
