/* The global definitions of an archive, and what they stand for among ours. */
#ifndef TOPAJE_OTF2_ARCHIVE_H
#define TOPAJE_OTF2_ARCHIVE_H

#include "common/base/catalog.h"
#include "otf22paje/anchor.h"
#include "otf22paje/fields.h"
#include "otf22paje/regions.h"

/* OTF2's own numbers. */
enum {
    LOCATION_DEVICE_STREAM = 2,
    LOCATION_OF_METRICS = 3,
};

enum group_type {
    GROUP_UNKNOWN,
    GROUP_LOCATIONS,
    GROUP_REGIONS,
    GROUP_METRICS,
    GROUP_COMM_LOCATIONS, /* All of one paradigm. */
    GROUP_COMM_RANKS,     /* Indexes into those. */
    GROUP_COMM_SELF,
};

/* Fields that end in _ref hold the archive's ids, which may refer to nothing. */
struct tree_node {
    uint32_t id, name_ref, class_ref, parent_ref;
    bool shared_memory;
    bool has_process, above_host;
};

struct location_group {
    uint32_t id, name_ref, node_ref, creator_ref;
    bool accelerator;
    uint32_t process;                    /* NONE if it has only locations for metrics. */
    uint32_t threads, devices;           /* How many timelines the process has from the start. */
    uint32_t late_threads, late_process; /* See archive_late_timeline(). */
    struct location *device;             /* The first stream of an accelerator. */
};

struct location {
    uint64_t id;
    uint32_t name_ref, group_ref;
    uint8_t type;
    bool announces_events;
    bool is_worker;               /* Of a task runtime. */
    bool measures_others;         /* It records counters of something outside its process. */
    struct location_group *owner; /* Its process: its group, or the group that created that. */
    uint32_t track, late_track;   /* A location for metrics has no `track`. */
    const struct local *local;    /* NULL until its file is read. */
    struct stream *stream;        /* While it is being read. */
    struct map sides;             /* Which side of each inter-communicator it is on. */
};

struct region {
    uint32_t id, name_ref;
    struct region_kind kind;
    uint32_t file_ref, first_line, canonical_ref, description_ref;
    uint32_t value;       /* As a state. */
    uint32_t frame_value; /* As a frame of a sampled call stack; NONE until it is needed. */
};

struct context {
    uint32_t region_ref, parent_ref;
};

struct group {
    uint8_t type, paradigm;
    bool global_members;
    uint32_t member_count;
    uint64_t *members;
    /* The location behind each rank, or NULL. */
    uint32_t size;
    struct location **ranks;
    const struct group_of_processes *processes; /* NULL until a communicator needs it. */
};

struct communicator_record {
    uint32_t id, name_ref;
    uint32_t group_ref;
    uint32_t other_group_ref; /* Of an inter-communicator, else NONE. */
};

struct window {
    uint32_t communicator_ref;
};

struct metric_member {
    uint32_t id, name_ref;
    bool looks_back;  /* A value is for the time since the one before. */
    bool is_amount;   /* A value was spent, or is a change, between two samples. */
    bool shares_name; /* With another member. */
    bool binary;
    int64_t exponent;
    uint32_t type;
    double scale; /* The base to the power of the exponent's magnitude. */
};

/* A class, or an instance of one. */
struct metric {
    bool instance;
    uint32_t class_ref;
    uint64_t recorder_ref, scope_ref;
    uint8_t scope, count;
    bool looks_back; /* Some member does. */
    uint32_t *member_refs;
    struct metric_member **members; /* NULL where undefined. */
    uint32_t track;                 /* NONE if the values belong to whoever writes them. */
};

struct string {
    const char *text;
};

struct parameter {
    uint32_t name_ref;
};

struct attribute_name {
    uint32_t id, name_ref;
    uint32_t key;
};

struct decoded;

struct archive {
    struct reading *reading;
    struct defs *defs;
    struct diagnostics *diagnostics;
    struct anchor anchor;
    const struct event_rule *rules[UINT8_MAX + 1]; /* By kind; NULL for an unknown one. */
    bool (*plain_tests[UINT8_MAX + 1])(const struct stream *, const struct decoded *); /* Or NULL. */
    struct arena arena;

    struct catalog strings, nodes, location_groups, locations, regions, contexts, groups, communicators,
        windows, metric_members, metrics, parameters, attributes;
    struct catalog undefined_regions;    /* Apart, so that any thread can search the others. */
    struct group *worlds[UINT8_MAX + 1]; /* For each paradigm, the locations that its groups index. */
    uint64_t resolution;
    uint64_t next_rank;
    struct map counters;        /* For a track, a name and a number: the member whose values go there. */
    struct map names;           /* See attributes_note_name(). */
    struct attribute_list list; /* Room for the attributes of one event. */

    struct catalog mappings;    /* The distinct mapping tables of all locations. */
    struct map mapping_numbers; /* By their bytes. */
    /* How many locations have no .def file: those that surely had one, and the others. */
    uint64_t lost_local_definitions, lack_local_definitions;
    bool some_have_local_definitions;
    bool has_workers;
    bool announces_events; /* Some location does. */
};

/* open.c. False, having reported why, if no events can be found. It is to be closed either way. */
bool archive_open(struct archive *archive, struct reading *reading);
void archive_close(struct archive *archive);

/* A copy that lives as long as the archive. */
void *archive_keep(struct archive *archive, const void *bytes, size_t size);
/* The caller frees the results of these two. A definition with no name gets its kind and its id. */
NEVER_NULL char *archive_location_path(const struct archive *archive, const struct location *location,
                                       const char *suffix);
NEVER_NULL char *archive_name(const struct archive *archive, uint32_t name_ref, const char *kind,
                              uint32_t id);
/* "" if it is undefined. */
const char *archive_string(const struct archive *archive, uint32_t ref);
/* The type of the workers' states. */
uint32_t archive_worker_type(struct archive *archive);
/* The region's name, as a value of a state type. */
uint32_t archive_region_value(struct archive *archive, const struct region *region, uint32_t type);
/* Gives a region its value, and that value its meaning. */
void archive_resolve_region(struct archive *archive, struct region *region);
/* The first time, an undefined region is reported and gets a name made from its id. */
NEVER_NULL struct region *archive_undefined_region(struct archive *archive, uint32_t ref);

static inline struct region *archive_region(struct archive *archive, uint32_t ref)
{
    struct region *region = catalog_get(&archive->regions, ref);
    return LIKELY(region) ? region : archive_undefined_region(archive, ref);
}

/* definitions.c. */
void archive_read_definitions(struct archive *archive, const char *path);

/* topology.c. Defines the processes and their timelines, and sorts the locations in that order. */
void archive_lay_out(struct archive *archive);
/*
 * The timeline of a location for metrics that turns out to record more. Only that location's stream uses it,
 * so that no stream's events depend on how far another has been read.
 */
uint32_t archive_late_timeline(struct archive *archive, struct location *location);
void archive_snapshot_late_timelines(struct archive *archive, struct snapshot *snapshot);
/* Where the counters of each go. NONE if there is no such thing. */
uint32_t archive_node_track(struct archive *archive, uint64_t ref);
uint32_t archive_group_track(struct archive *archive, uint64_t ref);
uint32_t archive_location_track(struct archive *archive, const struct location *location);

/* ranks.c. */
void archive_resolve_groups(struct archive *archive);
/* Tells the model of MPI's communicators, once the processes are defined. */
void archive_define_communicators(struct archive *archive);
/* The location that `caller` means by a rank of a communicator, or NULL. */
struct location *archive_peer(struct archive *archive, struct location *caller, uint32_t communicator_ref,
                              uint32_t rank);
/* The members of a thread team, or NULL. */
const struct group *archive_team(const struct archive *archive, uint32_t communicator_ref);

/* metrics.c. Needs the layout. */
void archive_resolve_metrics(struct archive *archive);
/* The type of a member's values on a track. Members of one name get a type each if they meet on a track, and
 * `counters` keeps who has which. */
uint32_t archive_counter(struct archive *archive, struct map *counters, uint32_t track,
                         const struct metric_member *member);

/* attributes.c. Keeps the name of a definition that an attribute may refer to; a source line has a number
 * too. */
void attributes_note_name(struct archive *archive, enum subject subject, uint64_t id, uint32_t name_ref,
                          uint32_t line);
void archive_resolve_attributes(struct archive *archive);

#endif
