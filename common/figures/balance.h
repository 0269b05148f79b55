/*
 * How evenly the ranks share the work. A rank is represented by the thread that spends most time in MPI,
 * or else its first with states, from the start of that thread's first state to the end of its last.
 */
#ifndef TOPAJE_BALANCE_H
#define TOPAJE_BALANCE_H

#include "common/figures/stats.h"
#include "common/figures/track_list.h"

enum {
    BALANCE_ROWS = 2
};

struct balance {
    size_t ranks; /* That have states on a thread. */
    size_t count; /* No rows for fewer than two ranks, and none for MPI if there is none. */
    struct balance_row {
        const char *what;
        int64_t least, mean, most;
        const char *least_name, *most_name;
        uint64_t excess; /* Of the most over the mean, in thousandths of the mean. */
        __uint128_t sum;
    } rows[BALANCE_ROWS];
};

struct balance balance_of(const struct stats *stats, const struct track_list *list);

#endif
