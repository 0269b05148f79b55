/* The samples of the counters, in bounded memory. A crowded series merges those that are close in time. */
#ifndef TOPAJE_COUNTERS_H
#define TOPAJE_COUNTERS_H

#include "common/base/map.h"
#include "common/model/amounts.h"
#include "common/model/layout.h"

enum {
    COUNTER_SERIES = 2048,
    COUNTER_POINTS = 1 << 15, /* Shared by the series. */
    SERIES_POINTS = 1 << 13,
};

/* The samples whose times are equal after the series' `shift`. */
struct counter_point {
    uint64_t time; /* Of the last, from the origin. */
    double value;  /* The last one, or the sum of the amounts. */
    union {
        struct {
            double low, high;
        };
        struct {
            uint64_t from;   /* Where the interval of the first amount begins. */
            uint64_t length; /* The time in which the amounts were spent, or 0 if it is not known. */
        };
    };
};

/* One counter on one track. */
struct counter_series {
    uint32_t track, type;
    enum sample_meaning meaning;
    struct latest_sample latest;
    unsigned shift;
    struct counter_point *points;
    size_t count, capacity;
};

/* Starts zeroed, apart from the first two fields. */
struct counters {
    const struct defs *defs;
    int64_t origin;
    struct counter_series series[COUNTER_SERIES];
    size_t count;
    size_t limit; /* Of the points in each series. */
    bool full;    /* Further series are left out. */
    struct map index;
};

/* Passes over a sample that is not finite. */
void counters_add(struct counters *counters, const struct event *sample);
/* Adds the amounts whose end no sample tells. They are drawn until their containers end. */
void counters_finish(struct counters *counters, const struct layout *layout);
void counters_free(struct counters *counters);

#endif
