/*
 * Matches the members of collective operations, and turns them into points. A tool that replays an archive
 * hangs on an operation that lacks a member, so an operation is written for all its members or for none.
 */
#ifndef TOPAJE_OTF2_OPERATIONS_H
#define TOPAJE_OTF2_OPERATIONS_H

#include "common/model/matcher.h"
#include "common/write/otf2/records.h"

/* One process's part in an operation. */
struct out_member {
    struct point steps[2];        /* Its begin and its end, with their times, tracks and `calls_before`. */
    struct collective collective; /* Without `members`, all the ranks are assumed to take part. */
    uint32_t process;
    OTF2_CollectiveOp operation;
    bool has_sizes;
    bool left_out;  /* The selection leaves out a call of it. */
    uint8_t placed; /* How many of its steps are known. */
    struct out_member *next;
};

struct out_operations {
    struct record_sources *sources;
    uint64_t written, written_assumed, unwritten; /* These count the members that the selection keeps. */
    bool any_mixed; /* The members of an assumed operation called different things. */

    struct matcher matcher;
    struct map series_ids, world_sizes;
    struct out_series *series;
    size_t series_count, series_capacity;
    size_t held, most_held;
};

void out_operations_open(struct out_operations *all, struct record_sources *sources);
/* Takes over the member, which is its process's next on that communicator. */
void out_operations_join(struct out_operations *all, struct out_member *member);
/* Counts what still lacks members as unwritten, and releases everything but the counts. */
void out_operations_close(struct out_operations *all);

#endif
