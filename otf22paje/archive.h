/* The global definitions of an archive, and what they stand for among ours. */
#ifndef TOPAJE_OTF2_ARCHIVE_H
#define TOPAJE_OTF2_ARCHIVE_H

#include "common/base/catalog.h"
#include "otf22paje/anchor.h"

/* Fields that end in _ref hold the archive's ids, which may refer to nothing. */
struct tree_node {
    uint32_t name_ref, class_ref, parent_ref;
    bool shared_memory;
};

struct location_group {
    uint32_t id, name_ref, node_ref, creator_ref;
    bool accelerator;
    uint32_t process;          /* NONE until it has a timeline. */
    uint32_t threads, devices; /* How many timelines the process has. */
    struct location *device;   /* The first stream of an accelerator. */
};

struct location {
    uint64_t id;
    uint32_t name_ref, group_ref;
    OTF2_LocationType type;
    bool announces_events;
    bool measures_others;         /* It records counters of something outside its process. */
    struct location_group *owner; /* Its process: its group, or the group that created that. */
    uint32_t track;               /* NONE if it has only recorded counters. */
    struct decoder *decoder;      /* While it is being read. */
};

struct region {
    uint32_t id, name_ref;
    bool task, mpi;
    uint32_t value;        /* As a state. */
    uint32_t sample_value; /* As a frame of a sample; NONE until it is needed. */
};

struct context {
    uint32_t region_ref, parent_ref;
};

struct group {
    OTF2_GroupType type;
    OTF2_Paradigm paradigm;
    bool global_members;
    uint32_t member_count;
    uint64_t *members;
    /* The location behind each rank, or NULL. */
    uint32_t size;
    struct location **ranks;
};

struct communicator {
    uint32_t group_ref;
    uint32_t other_group_ref; /* Of an inter-communicator, else NONE. */
};

struct window {
    uint32_t communicator_ref;
};

struct metric_member {
    uint32_t id, name_ref;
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
    OTF2_MetricScope scope;
    uint8_t count;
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

struct archive {
    struct reading *reading;
    struct defs *defs;
    struct diagnostics *diagnostics;
    struct anchor anchor;
    uint8_t *chunk; /* Room for a chunk of any file. */
    struct arena arena;

    struct catalog strings, nodes, location_groups, locations, regions, contexts, groups, communicators,
        windows, metric_members, metrics, parameters;
    struct group *worlds[UINT8_MAX + 1]; /* For each paradigm, the locations that its groups index. */
    uint64_t resolution;
    uint64_t next_rank;
    struct map sides;                /* Which side of an inter-communicator a process is on. */
    uint64_t lack_local_definitions; /* How many locations. */
    bool some_have_local_definitions;
};

/* definitions.c. False, having reported why, if no location can be found. */
bool archive_read_definitions(struct archive *archive);
/* "" if it is undefined. */
const char *archive_string(const struct archive *archive, uint32_t ref);
/* The region's name, as a value of a state type. */
uint32_t archive_region_value(struct archive *archive, const struct region *region, uint32_t type);
/* An undefined region is reported, and gets a name made from its id. */
NEVER_NULL struct region *archive_undefined_region(struct archive *archive, uint32_t ref);
void archive_free(struct archive *archive);

static inline struct region *archive_region(struct archive *archive, uint32_t ref)
{
    struct region *region = catalog_get(&archive->regions, ref);
    return LIKELY(region) ? region : archive_undefined_region(archive, ref);
}

/* topology.c. Defines the processes and their timelines, and sorts the locations in that order. */
void archive_lay_out(struct archive *archive);
/* Gives a timeline to a location that has none. */
void archive_add_timeline(struct archive *archive, struct location *location);
/* Where the counters of each go. NONE if there is no such thing. */
uint32_t archive_node_track(struct archive *archive, uint64_t ref);
uint32_t archive_group_track(struct archive *archive, uint64_t ref);
uint32_t archive_location_track(struct archive *archive, const struct location *location);

/* ranks.c. */
void archive_resolve_groups(struct archive *archive);
/* The location that `caller` means by a rank of a communicator, or NULL. */
struct location *archive_peer(struct archive *archive, struct location *caller, uint32_t communicator_ref,
                              uint32_t rank);
/* The members of a thread team, or NULL. */
const struct group *archive_team(const struct archive *archive, uint32_t communicator_ref);

/* counters.c. Needs the layout. */
void archive_resolve_metrics(struct archive *archive);

#endif
