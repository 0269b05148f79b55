/* One track's time in bins of 2^shift nanoseconds, each with the states that take most of it. */
#ifndef TOPAJE_BINS_H
#define TOPAJE_BINS_H

#include "common/model/event.h"

enum {
    BIN_STATES = 12,     /* More than the page shows, or merged bins would look unlike later ones. */
    BIN_CANDIDATES = 32, /* Among more states than this in one bin, some time goes to `others` instead. */
    BIN_WHOLE_BITS = 24,
};

/* Shares are out of 2^BIN_WHOLE_BITS, largest first; an unused one is 0. */
struct bin {
    uint32_t values[BIN_STATES], shares[BIN_STATES];
    uint32_t others;
};

/* The times of the states in one bin, in any unit. */
struct candidates {
    uint32_t values[BIN_CANDIDATES];
    uint64_t times[BIN_CANDIDATES], others;
    size_t count;
};

/* Starts zeroed, apart from `limit`. */
struct bins {
    struct bin *items;
    size_t count, capacity;
    size_t limit; /* The bins widen so that there are no more than this. Lower it before bins_widen(). */
    unsigned shift;
    uint64_t open; /* The bin that `candidates` is about. */
    struct candidates candidates;
};

/* The value is shown from `from` to `to`, which come after those of earlier calls. */
void bins_add(struct bins *bins, uint64_t from, uint64_t to, uint32_t value);
/* Doubles the width until it is at least 2^shift and the bins are within their limit. `items` then holds
 * all that was added. */
void bins_widen(struct bins *bins, unsigned shift);
void bins_free(struct bins *bins);

#endif
