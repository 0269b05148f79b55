/* How long the calls of one state took, in bounded memory. */
#ifndef TOPAJE_DURATIONS_H
#define TOPAJE_DURATIONS_H

#include <stdbool.h>

#include "common/base/mem.h"

enum {
    DURATIONS_EXACT = 4096,      /* Up to this many are kept as they are; more go into buckets. */
    DURATIONS_BITS = 8,          /* A bucket is at most 2^-8 of its durations wide. */
    DURATIONS_BUDGET = 96 << 20, /* Bytes, for all states together. */
};

/* Nanoseconds. Starts zeroed. */
struct durations {
    uint64_t count;
    int64_t least, most;
    void *store;
};

/* `spent` counts the bytes of all that share the budget. One that would pass it keeps only its count and
 * its extremes from then on. */
void durations_add(struct durations *durations, int64_t duration, size_t *spent);
void durations_free(struct durations *durations);

/* Durations in rising order. A bucket appears as the shortest duration that fell into it. Starts zeroed. */
struct spread {
    struct duration_count {
        int64_t duration;
        uint64_t count;
    } * items;
    size_t count, capacity;
    uint64_t total;
    bool bucketed;
    bool lost; /* Some durations were not kept, so the items mean nothing. */
};

void spread_add(struct spread *spread, const struct durations *durations);
/* The shortest duration that `percent` of all are no longer than. The spread must not be empty or lost. */
int64_t spread_percentile(const struct spread *spread, unsigned percent);
void spread_free(struct spread *spread);

#endif
