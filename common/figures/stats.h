/* The totals of the selected events, gathered as they pass. Times are nanoseconds. */
#ifndef TOPAJE_STATS_H
#define TOPAJE_STATS_H

#include "common/figures/durations.h"
#include "common/figures/histogram.h"
#include "common/figures/path_times.h"
#include "common/figures/volume.h"
#include "common/model/layout.h"

enum processor {
    ON_CPU,
    ON_GPU,
    PROCESSORS,
};

/* Of one state name. */
struct tally {
    __uint128_t inclusive[PROCESSORS]; /* A call inside another of the same name adds nothing. */
    __uint128_t exclusive[PROCESSORS];
    struct durations durations[PROCESSORS];
    uint32_t value;
};

/* Of one track. */
struct track_totals {
    bool used; /* It has had a state. */
    enum processor processor;
    enum stack_share share;
    int64_t in_states;
};

/* Of the links of one value. */
struct traffic {
    struct volume volume;
    uint64_t backward;
    uint32_t value;
};

/* Of one process. Only messages count. */
struct process_totals {
    struct volume sent, received;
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
    struct process_totals *processes; /* By process. */
    size_t process_capacity;
    struct path_times paths;
    uint64_t states, instants, samples;
    bool with_histograms;                       /* May be set before the first event. */
    struct histogram (*histograms)[PROCESSORS]; /* By tally. */
    size_t histogram_capacity;

    struct open_states open; /* A state is marked if it is the outermost of its name. */
    uint32_t *slots; /* By value: 1 + the index of its tally or its traffic, or 0. Until stats_finish(). */
    size_t slot_capacity;
    struct map deep; /* The track and the value of open states that lie too deep to be searched for. */
    size_t duration_bytes, histogram_bytes;
};

/* Borrows its arguments, and places in the layout each track that an event names. */
struct stats *stats_open(const struct defs *defs, struct layout *layout);
/* Takes events as a writer gets them. */
void stats_add(struct stats *stats, const struct event *events, size_t count);
/* After the last event. */
void stats_finish(struct stats *stats);
void stats_close(struct stats *stats);

#endif
