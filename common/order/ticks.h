/* From a trace's ticks to nanoseconds since a base, rounded to the nearest. */
#ifndef TOPAJE_TICKS_H
#define TOPAJE_TICKS_H

#include "common/model/event.h"

struct ticks {
    int64_t base;
    uint64_t whole, fraction; /* Nanoseconds in a tick; the fraction is out of 2^64. */
    uint64_t farthest;        /* From the base, in ticks. */
};

struct ticks ticks_at_rate(double ticks_per_second, int64_t base);
/* The base itself, in nanoseconds since tick 0, kept within 0 and 2^62. */
int64_t ticks_base_time(const struct ticks *ticks);
/* Converts times and durations in place. Returns how many were out of range, and were brought within it. */
size_t ticks_convert(const struct ticks *ticks, struct events *batch);

#endif
