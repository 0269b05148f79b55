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

#include "common/base/limits.h"
#include "common/model/attributes.h"
#include "common/model/communicators.h"
#include "common/model/mpi_call.h"
#include "common/model/names.h"
#include "common/model/roles.h"

/*
 * A host, something above or inside a host, or a container that the trace declares. A declared one has a type
 * and a track, and so have all its ancestors. It is laid out just as it is; see layout.h.
 */
struct node {
    const char *name;
    uint32_t parent;  /* Or NONE. */
    const char *type; /* Of its container; NULL if that follows from its place among the hosts. */
    uint32_t track;   /* The one that gives a declared container its lifetime; else NONE. */
    uint32_t attributes;
    uint32_t declaration; /* Of its type, if the trace declares its types. */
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
    uint32_t node;    /* Set by the reader: its declared container. Read it with track_node(). */
    uint64_t number;
    uint64_t id;       /* For --names=id; the track's index unless the reader sets it. */
    const char *label; /* For --names=trace, or NULL. */
    /* Of a GPU's stream, whatever its kind: the streams of a process with the same name here are one GPU.
     * Those of TRACK_DEVICE for which it is NULL are one too. */
    const char *gpu;
};

enum type_kind {
    TYPE_STATE,
    TYPE_INSTANT,
    TYPE_COUNTER,
    TYPE_LINK,
};

/* The types that exist from the start. */
enum {
    MAIN_TYPE, /* STATE: of a timeline's states, unless the reader gives its track another. */
    LINK_TYPE, /* LINK */
};

/* The values of LINK_TYPE that exist from the start. */
enum {
    LINK_PTP,
    LINK_RMA,
    LINK_COPY,
    LINK_TASK,
    LINK_FORK,
};

/* What the links of one value stand for. */
enum link_role {
    LINK_IS_OTHER,
    LINK_IS_MESSAGE,    /* It cannot end before it starts, so it bounds the clocks. */
    LINK_IS_TRANSFER,   /* Data that one side moves between processes. */
    LINK_IS_LOCAL,      /* Between timelines of one process. */
    LINK_IS_COLLECTIVE, /* Between the root and a member. */
};

/* What the states or instants of a type stand for. */
enum type_role {
    TYPE_IS_PLAIN,
    /* What kind of thing a thread does at each instant, as Paraver's states tell. Only this can say that
     * the thread works, and the thread is idle where it says nothing. */
    TYPE_IS_ACTIVITY,
    TYPE_IS_WORKER,    /* The same for a worker of a task runtime. Beside workers, no timeline computes. */
    TYPE_IS_FRAMES,    /* The frames of sampled call stacks, which do not tell what the time goes to. */
    TYPE_IS_FUNCTIONS, /* The program's functions, on a side track. */
    TYPE_IS_CALLER,    /* Instants in an MPI call, which name the function that made it. */
    TYPE_IS_WAITS,     /* From --analyse, not from the trace: each value is named for a kind of wait. */
    TYPE_IS_PATH,      /* The same: the stretches of the critical path. */
};

/* How the samples of a counter are meant. An amount, such as of cycles, was spent during an interval. */
enum sample_meaning {
    SAMPLE_HOLDS,        /* A level or a running total, which holds from its time on. */
    SAMPLE_AMOUNT_SINCE, /* The amount since the counter's previous sample on that track. */
    SAMPLE_AMOUNT_UNTIL, /* The amount from its time until the next sample. */
};

struct type {
    enum type_kind kind;
    const char *name;
    uint32_t colour;  /* Of a counter, if the reader sets it; else NONE. */
    bool accumulates; /* Set by the reader: some samples of this counter are relative. */
    bool may_nest;    /* Set by the reader if only its SWITCH events can tell whether they nest. */
    bool nested;      /* What was found. */
    bool bookkeeping; /* Set by the reader: it is about the tracer, and of little use in a picture. */
    bool calls;       /* Set by the reader: on a side track, its states are part of the call stack. */
    bool exact_names; /* See defs_exact_type(). */
    bool pmpi_calls;  /* Set by the reader: its state PMPI_Send is the call, not a frame inside MPI_Send. */
    bool held;        /* Set by the reader: each of its links has in `tag` the declared node that holds it. */
    enum type_role role;
    enum sample_meaning samples; /* Of a counter. */
};

/* A place in the program's source: where a call was made, or where a region begins. See also site.h. */
struct site {
    const char *function; /* Or a symbol, or "module+0xOFFSET". NULL if the trace does not tell. */
    const char *file;     /* NULL if it is not known. */
    uint32_t line;        /* 0 if it is not known. */
    uint32_t caller;      /* The site from which `function` was called, or NO_SITE. */
    uint32_t frame;       /* The site that has this `function` and nothing else, and so stands for it. */
    bool of_region; /* It is the `source` of a value: `line` is where the function begins, and not a call. */
};

/* The name of a state, an instant or a link. */
struct value {
    const char *name;
    struct mpi_call call; /* By its name, or set by the reader where that is not the standard's. */
    uint32_t type;
    uint32_t colour;              /* 0xRRGGBB: derived from the name unless the reader sets it. */
    uint32_t source;              /* Set by the reader: the site at which this region begins, or NO_SITE. */
    struct state_meaning meaning; /* By its name, unless the reader knows better. */
    bool own_colour;              /* The trace gives it its colour. */
    bool hidden;                  /* Left out by one of the reader's own options. */
    bool open_ended;              /* A state that a sound trace may never end. */
    enum link_role role;
};

/* The name of an attribute. */
struct attribute_key {
    const char *name;
    bool field; /* The trace has it as a field of the record, so rows that name no columns show it too. */
};

/*
 * Where the definitions are `verbatim`, a link has in `serial` the key that its halves share (short_key.h),
 * and it may have these attributes, which have no names.
 */
enum {
    KEY_LINK_KEY = LIMIT_NAMES, /* A key that does not fit. */
    KEY_LINE,                   /* Where in the file a half with fields is. */
};

/* The fields that some records of one kind have, so that a writer can declare them in a header. */
struct field_list {
    const char *names; /* Each ends in a newline. */
    uint64_t digest;   /* Starts as `kind`, then takes each key through field_digest(). */
    uint8_t kind;      /* Of event. EVENT_TOUCH stands for a container. */
};

static inline uint64_t field_digest(uint64_t digest, uint32_t key)
{
    return map_mix(digest ^ (uint64_t)(key + 1) << 32, 0x9e3779b97f4a7c15U);
}

/* A type as the trace declares it, whether or not it is used. The first is the root's. */
struct declared_type {
    const char *name, *alias;
    uint32_t parent; /* The type of the containers that it is for; NONE in the first. */
    uint32_t type;   /* NONE for a type of containers. */
    bool used;
};

/* What some outputs use and the others do not, so that a reader need not always decode it. */
enum need {
    NEED_ATTRIBUTES = 1,  /* Those that are no fields. */
    NEED_COLLECTIVES = 2, /* EVENT_COLLECTIVE, with its BEGIN and DONE. */
    NEED_POSTINGS = 4,    /* Beside each whole link of a message, one with FLAG_POSTING. */
    NEED_SITES = 32,      /* FLAG_SITE on the states that are calls. */
    NEED_ENVELOPES = 8,   /* EVENT_ENVELOPE. Without NEED_POSTINGS, a whole message's has no posting. */
    NEED_VERBATIM = 64,   /* What only a copy of the trace's own text shows: see KEY_LINK_KEY. */
};

enum {
    TABLE_CHUNK = 1024
};

struct table {
    void *chunks[LIMIT_NAMES / TABLE_CHUNK];
    uint32_t count; /* For the reader's thread, or once that has ended. */
};

/* How many of its containers a trace ends by a record. A file that is cut short lacks those records. */
enum endings {
    ENDINGS_UNTOLD, /* The format has no such record. */
    ENDINGS_NONE,
    ENDINGS_SOME,
    ENDINGS_ALL,
};

struct defs {
    double ticks_per_second; /* 1e9 unless the reader sets it; from 1e-3 to 1e18. */
    /* The nanoseconds in one unit of the times that Paje and its rows show. It is a second unless the reader
     * sets a power of ten below that, so that they keep the file's own numbers. */
    int64_t time_unit;
    bool literal_times;   /* Count from tick 0, not from the first record. */
    uint32_t root;        /* Set by the reader: the declared node that holds all others; else NONE. */
    enum endings endings; /* Set by the reader, by the time it is closed. */
    bool verbatim;        /* Set by a reader that serves NEED_VERBATIM. */
    bool whole_messages;  /* Set by the reader: messages come as links, not as halves. */
    bool no_requests;     /* Set by the reader: the tracer records none, not even for non-blocking calls. */
    bool declares_mpi; /* Set by the reader: the program uses MPI, even if this part of its trace has no call.
                        */
    bool calls_left_out;     /* Set by the reader: the user had the tracer leave out some MPI calls. */
    bool only_on_cpu;        /* Set by the reader: a thread is in a state just while it is on a CPU. */
    bool activity_left_out;  /* Set by the reader: it is a copy that lacks the states that tell the roles. */
    bool simulated;          /* Set by the reader: all ranks have one clock, and a call may leave no state. */
    bool several_recordings; /* Set by the reader: some of its ranks are one process at different times. */
    bool own_serials;        /* Set by the reader: the `request` of each SEND is its link's `serial`. */
    bool normalize_mpi, sealed;
    struct table nodes, processes, tracks, types, values, sites, keys, field_lists, declarations;
    struct attribute_store *attributes;
    struct communicators communicators; /* Not in a snapshot: each reading defines them at its start. */
    struct map index;
    struct names names;
    struct arena arena;
    struct diagnostics *diagnostics;
};

struct defs *defs_open(struct diagnostics *diagnostics, bool normalize_mpi);
void defs_close(struct defs *defs);
/* Saves or loads all tables. They may be loaded over those of an earlier moment of the same reading. */
void defs_snapshot(struct defs *defs, struct snapshot *snapshot);

/* Each returns the id of that definition, and adds it if it is new. Names stay as the trace spells
 * them, without their outer blanks; each writer escapes them for itself. */
uint32_t defs_node(struct defs *defs, uint32_t parent, const char *name);
/* A node with a type, which `number` tells from all others. The reader declares it by setting its `track`. */
uint32_t defs_container(struct defs *defs, uint64_t number, uint32_t parent, const char *type,
                        const char *name);
uint32_t defs_process(struct defs *defs, uint32_t application, uint64_t rank);
uint32_t defs_thread(struct defs *defs, uint32_t process, uint64_t number);
uint32_t defs_device(struct defs *defs, uint32_t process, uint64_t number);
uint32_t defs_side_track(struct defs *defs, uint32_t timeline, uint32_t type);
/* One of several of that type, for states that overlap without nesting. Number 0 is defs_side_track(). */
uint32_t defs_numbered_side_track(struct defs *defs, uint32_t timeline, uint32_t type, uint64_t number);
/* The side track, and the state on it, for the time that a tracer spends writing its buffer. */
uint32_t defs_flush_track(struct defs *defs, uint32_t timeline);
uint32_t defs_flush_value(struct defs *defs);
uint32_t defs_process_track(struct defs *defs, uint32_t process);
uint32_t defs_node_track(struct defs *defs, uint32_t node);
uint32_t defs_type(struct defs *defs, enum type_kind kind, const char *name);
/* Types of one name and different numbers, from 1, stay apart. The later ones get marks (names.h). */
uint32_t defs_numbered_type(struct defs *defs, enum type_kind kind, const char *name, uint64_t number);
/* The same, but its name and those of its values stay exactly as they are, with no marks and all blanks. */
uint32_t defs_exact_type(struct defs *defs, enum type_kind kind, const char *name, uint64_t number);
uint32_t defs_value(struct defs *defs, uint32_t type, const char *name);
/* Values of one name and different numbers stay apart, so that each can have its own meaning. */
uint32_t defs_numbered_value(struct defs *defs, uint32_t type, const char *name, uint64_t number);
uint32_t defs_link_value(struct defs *defs, uint32_t type, const char *name, enum link_role role,
                         uint32_t colour);
/* A function or file that is NULL or empty is not known. The texts are copied. */
uint32_t defs_site(struct defs *defs, const char *function, const char *file, uint32_t line, uint32_t caller);
uint32_t defs_key(struct defs *defs, const char *name, bool field);
/* Before the writers open. */
uint32_t defs_field_list(struct defs *defs, enum event_kind kind, const uint32_t *keys, size_t count);
/* `number` tells it from all others. Its texts are copied. */
uint32_t defs_declared_type(struct defs *defs, uint64_t number, struct declared_type declaration);

/* A copy that lives as long as the definitions, for a label. NULL for a blank text. */
const char *defs_label(struct defs *defs, const char *text);
/* The same for the start of a stream's name, which names its GPU. */
const char *defs_gpu_name(struct defs *defs, const char *stream, size_t length);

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
DEFS_AT(site, sites)
DEFS_AT(attribute_key, keys)
DEFS_AT(field_list, field_lists)
DEFS_AT(declared_type, declarations)

/* Takes a link or a half. A message goes from one process to another, and a track may be in none. */
static inline bool link_is_message(const struct defs *defs, const struct event *link)
{
    uint32_t to = link->kind == EVENT_LINK ? link->link.to : link->track;
    return (link->value == LINK_PTP || value_at(defs, link->value)->role == LINK_IS_MESSAGE) &&
           track_at(defs, link->track)->process != NONE && track_at(defs, to)->process != NONE;
}

/* Whether its states come from --analyse, so that the figures of the trace leave them out. */
static inline bool type_is_derived(const struct type *type)
{
    return type->role >= TYPE_IS_WAITS;
}

static inline bool type_tells_activity(const struct type *type)
{
    return type->role == TYPE_IS_ACTIVITY || type->role == TYPE_IS_WORKER;
}

static inline bool value_is_mpi_call(const struct value *value)
{
    return value->meaning.construct == CONSTRUCT_MPI_CALL;
}

/* Of a timeline. */
static inline bool track_is_on_gpu(const struct track *track)
{
    return track->kind == TRACK_DEVICE || track->gpu;
}

/* The container that the trace declares for the track, or NONE. A side track may share its timeline's. */
static inline uint32_t track_node(const struct defs *defs, const struct track *track)
{
    return track->node == NONE && track->kind == TRACK_SIDE ? track_at(defs, track->owner)->node
                                                            : track->node;
}

static inline bool track_is_timeline(const struct track *track)
{
    return track->kind <= TRACK_DEVICE;
}

static inline bool track_is_worker(const struct defs *defs, const struct track *track)
{
    return track_is_timeline(track) && type_at(defs, track->type)->role == TYPE_IS_WORKER;
}

#endif
