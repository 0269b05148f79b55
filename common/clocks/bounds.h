/* Offsets for a set of clocks such that offset[to] >= offset[from] - margin for each of some bounds. */
#ifndef TOPAJE_CLOCK_BOUNDS_H
#define TOPAJE_CLOCK_BOUNDS_H

#include <stdbool.h>

#include "common/base/limits.h"
#include "common/base/mem.h"

#define UNBOUNDED INT64_MIN
#define FARTHEST_OFFSET ((int64_t)1 << (LIMIT_TIME_BITS + 1))

struct bounds {
    struct bound {
        uint32_t from, to;
        int64_t margin;
    } * items;
    size_t count, clocks;
    size_t *first; /* For each clock, and one more: where its bounds start. */
    int64_t slack; /* Added to every margin. */
};

/* Copies the bounds. `mirrored` turns each around, which gives those of the offsets' negatives. */
struct bounds bounds_index(const struct bound *items, size_t count, size_t clocks, bool mirrored);
/* Raises the offsets as little as makes every bound hold; an UNBOUNDED one asks nothing. False if none do. */
bool bounds_raise(const struct bounds *bounds, int64_t *offsets);
void bounds_free(struct bounds *bounds);

#endif
