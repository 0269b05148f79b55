/*
 * Counters and instants. Perfetto holds a counter's value until the next, so an amount is written at the
 * start of its interval. A second track has its rate, which the viewer could not derive.
 */
#ifndef TOPAJE_PERFETTO_SAMPLES_H
#define TOPAJE_PERFETTO_SAMPLES_H

#include "common/model/amounts.h"
#include "common/write/perfetto/tracks.h"

/* Starts zeroed, apart from `tracks`. */
struct samples {
    struct tracks *tracks;
    struct amount_counter {
        uint64_t amounts, rates; /* The uuids of its tracks. */
        enum sample_meaning meaning;
        struct latest_sample latest;
    } * counters;
    size_t count, capacity;
    struct map index; /* By the uuid of the amounts. */
};

void samples_write(struct samples *samples, const struct event *event);
/* Ends the last interval of each counter of amounts. */
void samples_close(struct samples *samples);

#endif
