/* The table of states. */
#ifndef TOPAJE_PROFILE_H
#define TOPAJE_PROFILE_H

#include "common/figures/stats.h"
#include "common/model/plain_names.h"

/* Of some calls of one state. All is 0 if there are none. */
struct state_figures {
    __uint128_t inclusive, exclusive;
    uint64_t count;
    int64_t least, most;
    int64_t median, p99; /* Negative if the durations were not kept. */
    bool estimated;      /* These two may be short by up to 2^-DURATIONS_BITS. */
};

struct profile_row {
    const struct tally *tally;
    const struct value *value;
    const char *name, *type;
    struct state_figures all;
};

/* Of one state type, summed over its tracks. The states' exclusive times and `outside` add up to `time`. */
struct type_time {
    __uint128_t time;    /* How long the tracks live. */
    __uint128_t outside; /* With no state open. */
};

/* By type, STATE first, then by falling exclusive time. Borrows from the stats. */
struct profile {
    struct profile_row *rows;
    size_t count;
    size_t unlisted;
    struct type_time *types; /* By type. */
};

/* Lists the `limit` states with the most exclusive time. Names are raw if `plain` is NULL. */
struct profile profile_of(const struct stats *stats, size_t limit, struct plain_names *plain);
void profile_free(struct profile *profile);

/* Where the rows of a type end, given where they start. */
size_t profile_type_end(const struct profile *profile, size_t start);

/* The calls on CPU timelines alone, or on GPU timelines. */
struct state_figures state_figures_on(const struct tally *tally, enum processor processor);

#endif
