/* The durations of each state on a logarithmic axis. No call is left out, and each bar knows its longest. */
#ifndef TOPAJE_HISTOGRAM_H
#define TOPAJE_HISTOGRAM_H

#include <stdbool.h>

#include "common/base/mem.h"

enum {
    HISTOGRAM_BARS = 48,
    HISTOGRAM_STEPS = 4096,      /* From a duration to twice that. */
    HISTOGRAM_BUDGET = 64 << 20, /* Bytes, for all states together. */
};

/* Times are nanoseconds. */
struct bar {
    uint64_t count;
    uint64_t time; /* Stops at UINT64_MAX. */
    int64_t least, most;
    int64_t start; /* These two are of the first call that took `most`. */
    uint32_t track;
    uint32_t step; /* HISTOGRAM_STEPS * log2 of one of its durations, rounded down; 0 for no duration. */
};

/* Starts zeroed. Calls share a bar if their steps are equal after `shift`; those of 0 ns have their own. */
struct histogram {
    struct bar *bars; /* Those that are not empty, shortest first. */
    uint16_t count, capacity;
    uint8_t shift;
    bool lost; /* It would have passed the budget, and has no bars. */
};

/* `spent` counts the bytes of all that share the budget. */
void histogram_add(struct histogram *histogram, uint32_t track, int64_t start, int64_t end, size_t *spent);

#endif
