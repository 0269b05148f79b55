/* The archive's system tree, location groups and locations. */
#ifndef TOPAJE_OTF2_LOCATIONS_H
#define TOPAJE_OTF2_LOCATIONS_H

#include "common/model/layout.h"
#include "common/write/otf2/library.h"
#include "common/write/otf2/record_log.h"

/* A thread, a GPU's stream, or the recorder of the counters of a process or a node. Its index is its id. */
struct out_location {
    uint32_t track; /* NONE for the empty thread of a process that has no other. */
    uint32_t process, container;
    OTF2_LocationType type;
    OTF2_LocationGroupRef group;
    OTF2_MetricScope scope; /* What the recorder of counters measures. */
    uint64_t scope_ref;
    bool leads; /* It is the first of its process. */
    bool is_worker;
    uint64_t event_count;
};

struct locations {
    struct out_location *items; /* Process by process, in the order of the ranks. */
    size_t count, capacity;
    uint32_t *of_track;

    /* The archive's MPI_COMM_WORLD holds the processes that are kept, so it may number them anew. */
    uint64_t *world; /* For each rank, its first location. */
    uint32_t world_size;
    uint32_t *rank_of_process; /* NONE if the process is left out. */

    struct layout *layout;
    struct map defined;
    uint32_t *node_of_container;
    uint32_t node_count, group_count;
};

/*
 * For each track, whether it is the thread around a worker of the layout. A task runtime shows the worker's
 * time again there, and OTF2 has only one stack for both. The caller frees the result.
 */
bool *locations_find_doubles(const struct layout *layout);
/* Makes a location of each timeline of the layout that is no such double, and of each other track with
 * records. */
void locations_list(struct locations *locations, struct layout *layout, const struct record_log *log);
/* Defines the system tree and the groups. */
void locations_define_groups(struct locations *locations, struct otf2_out *out, bool uses_mpi);
/* Defines the locations themselves, once their events are counted. `lacks_activity` says that states which
 * tell when a thread works or idles were left out. */
void locations_define(const struct locations *locations, struct otf2_out *out, bool lacks_activity);
void locations_free(struct locations *locations);

#endif
