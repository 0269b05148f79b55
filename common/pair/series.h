/* What is remembered of collective calls, in bounded memory. */
#ifndef TOPAJE_SERIES_H
#define TOPAJE_SERIES_H

#include "common/pair/collectives.h"

enum {
    SERIES_WEIGHT = 4, /* A series takes about the memory of so many members. */
    GIVEN_UP_BITS = 1 << 26,
};

struct root_call {
    struct link_end root;
    uint32_t others, missing;
};

/* The calls of one kind that one process is root of, on one communicator. */
struct series {
    struct key key;
    uint64_t used;           /* `weight_added`, when it last had a record. */
    struct root_call *calls; /* Those from number `first` on. */
    size_t count, capacity;
    uint64_t first;
    /* The calls that were forgotten while they missed members lie in this range, and miss so many in all. */
    uint64_t lost_start, lost_end, lost_places;
    struct waiter {
        int64_t since;
        uint32_t member;
    } * waiters;
    size_t waiter_count, waiter_capacity;
};

struct series_member {
    struct key channel;
    uint64_t seen, next; /* Its records so far; the first call that it may still be part of. */
    uint64_t waiting; /* How many of its last records wait for the root. If any, it is among the waiters. */
    uint32_t series;
};

/* Adds the series if it is new, and may move or forget others. NULL if it was given up. */
struct series *series_find(struct collectives *all, struct key key);
/* The member's index. Adds it if it is new. */
size_t series_find_member(struct collectives *all, const struct series *series, struct key channel);
/* Forgets the first calls, and counts those that miss members as unpaired. */
void series_forget_calls(struct collectives *all, struct series *series, size_t count);
void series_free(struct collectives *all, struct series *series);

#endif
