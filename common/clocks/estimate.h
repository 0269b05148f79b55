/* Chooses the simplest account of the clocks that the messages allow: by host before by process, and an
 * offset before an offset with a drift. */
#ifndef TOPAJE_ESTIMATE_H
#define TOPAJE_ESTIMATE_H

#include "common/clocks/correction.h"
#include "common/clocks/pairs.h"

struct clock_estimate {
    bool by_host;
    int64_t earliness; /* By how much a receive of the given pairs may still be early. */
};

/* `pairs` are between processes. Fills or replaces the correction's lines. */
struct clock_estimate estimate_clocks(const struct clock_pairs *pairs, const struct defs *defs,
                                      struct correction *correction);

#endif
