/* The totals behind the summary and the page, gathered as the events pass. Times are nanoseconds. */
#ifndef TOPAJE_STATS_H
#define TOPAJE_STATS_H

#include "common/figures/durations.h"
#include "common/model/layout.h"

enum processor {
    ON_CPU,
    ON_GPU,
    PROCESSORS,
};

/* Of one state name. */
struct tally {
    __uint128_t inclusive; /* A call inside another of the same name adds nothing. */
    __uint128_t exclusive;
    struct durations durations[PROCESSORS];
    uint32_t value;
    bool mpi;
};

/* Of one track. */
struct track_totals {
    bool used; /* It has had a state. */
    enum processor processor;
    int64_t first, last; /* The start of its first state, and the end of its last. */
    int64_t mpi_time;
    struct frame *frames;
    size_t depth, capacity, mpi_depth;
};

/* Of the links of one value. */
struct traffic {
    __uint128_t bytes;
    uint64_t count, sized, backward;
    uint32_t value;
};

struct stats {
    const struct defs *defs;
    struct layout *layout;
    struct tally *tallies; /* In order of appearance. */
    size_t tally_count, tally_capacity;
    struct track_totals *tracks; /* By track. */
    size_t track_capacity;
    struct traffic *traffic; /* After stats_finish(), in the order of their values. */
    size_t traffic_count, traffic_capacity;
    uint64_t states, instants, samples;

    uint32_t *slots; /* By value: 1 + the index of its tally or its traffic, or 0. */
    size_t slot_capacity;
    struct map deep; /* The (track, tally) of open states that lie too deep to be searched for. */
    size_t spent;
};

/* Borrows its arguments, and places in the layout each track that an event names. */
struct stats *stats_open(const struct defs *defs, struct layout *layout);
/* Takes events as a writer gets them. */
void stats_add(struct stats *stats, const struct event *events, size_t count);
/* After the last event. */
void stats_finish(struct stats *stats);
void stats_close(struct stats *stats);

#endif
