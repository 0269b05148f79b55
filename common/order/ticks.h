/* From a trace's ticks to nanoseconds since a base, rounded to the nearest. */
#ifndef TOPAJE_TICKS_H
#define TOPAJE_TICKS_H

#include "common/model/event.h"

struct ticks {
    int64_t base;
    uint64_t whole, fraction; /* Nanoseconds in a tick; the fraction is out of 2^64. */
    uint64_t farthest;        /* From the base, in ticks. */
    bool negative;            /* Some time was before the base. */
    bool strayed;             /* Some time was out of range, and was brought within it. */
};

struct ticks ticks_at_rate(double ticks_per_second, int64_t base);
/* A tick in nanoseconds since tick 0, kept within 2^62 of it. */
int64_t ticks_since_zero(const struct ticks *ticks, int64_t tick);
/* Converts times and durations in place. */
void ticks_convert(struct ticks *ticks, struct events *batch);

#endif
