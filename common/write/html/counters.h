/* The samples of the counters, in bounded memory. A crowded series merges those that are close in time. */
#ifndef TOPAJE_COUNTERS_H
#define TOPAJE_COUNTERS_H

#include "common/base/map.h"
#include "common/model/event.h"

enum {
    COUNTER_SERIES = 2048,
    COUNTER_POINTS = 1 << 15, /* Shared by the series. */
    SERIES_POINTS = 1 << 13,
};

/* The samples whose times are equal after the series' `shift`. */
struct counter_point {
    uint64_t time; /* Of the last, from the origin. */
    double last, low, high;
};

/* One counter on one track. */
struct counter_series {
    uint32_t track, type;
    uint64_t samples;
    unsigned shift;
    struct counter_point *points;
    size_t count, capacity;
};

/* Starts zeroed, apart from `origin`. */
struct counters {
    int64_t origin;
    struct counter_series series[COUNTER_SERIES];
    size_t count;
    size_t limit; /* Of the points in each series. */
    bool full;    /* Further series are left out. */
    struct map index;
};

/* Passes over a sample that is not finite. */
void counters_add(struct counters *counters, const struct event *sample);
void counters_free(struct counters *counters);

#endif
