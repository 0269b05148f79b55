/* Bars of equal width over a state's durations, without the outliers. */
#ifndef TOPAJE_HISTOGRAM_H
#define TOPAJE_HISTOGRAM_H

#include "common/figures/durations.h"

enum {
    HISTOGRAM_BARS = 40
};

struct histogram {
    int64_t start, width; /* Bar i counts from start + i * width, up to but not including the next. */
    size_t count;
    uint64_t bars[HISTOGRAM_BARS];
    uint64_t shorter, longer; /* The outliers. */
};

/* An outlier is more than three interquartile ranges, and three ticks, beyond its quartile; a handful of
 * calls has none. The spread must not be empty or lost. */
struct histogram histogram_of(const struct spread *spread);

#endif
