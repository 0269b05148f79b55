/* The table of collective operations. */
#ifndef TOPAJE_COLLECTIVE_LIST_H
#define TOPAJE_COLLECTIVE_LIST_H

#include "common/figures/activity.h"

/* In the order of enum operation, each blocking one before its non-blocking twin. */
struct collective_list {
    struct collective_row {
        char name[32]; /* "Allreduce", "Iallreduce". */
        struct collective_total total;
    } rows[OPERATIONS * 2];
    size_t count;
};

/* Where the trace records an operation only as states, these give the calls, and the bytes are unknown. */
struct collective_list collective_list_of(const struct activity *activity);

#endif
