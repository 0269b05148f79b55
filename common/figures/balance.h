/* How evenly the ranks share the work. */
#ifndef TOPAJE_BALANCE_H
#define TOPAJE_BALANCE_H

#include "common/figures/rank_list.h"

enum {
    BALANCE_OUTSIDE_MPI,
    BALANCE_IN_MPI,
    BALANCE_ROWS
};

struct balance {
    size_t ranks; /* That are timed. */
    size_t count; /* No rows for fewer than two ranks, and none for MPI if there is none. */
    struct balance_row {
        const char *what;
        int64_t least, mean, most;
        const struct rank_row *least_on, *most_on;
        uint64_t excess; /* Of the most over the mean, in thousandths of the mean. */
        __uint128_t sum;
    } rows[BALANCE_ROWS];
};

/* Borrows the list. */
struct balance balance_of(const struct rank_list *list);

#endif
