/* The table of states. */
#ifndef TOPAJE_PROFILE_H
#define TOPAJE_PROFILE_H

#include "common/figures/stats.h"
#include "common/model/plain_names.h"

struct profile_row {
    const struct tally *tally;
    const struct value *value;
    const char *name, *type;
    uint64_t count;
    int64_t least, most;
    int64_t median, p99; /* Negative if the durations were not kept. */
    bool estimated;      /* These two may be short by up to 2^-DURATIONS_BITS. */
};

/* By type, STATE first, then by falling exclusive time. Borrows from the stats. */
struct profile {
    struct profile_row *rows;
    size_t count;
    size_t unlisted;
};

/* Lists the `limit` states with the most exclusive time. Names are raw if `plain` is NULL. */
struct profile profile_of(const struct stats *stats, size_t limit, struct plain_names *plain);
void profile_free(struct profile *profile);

#endif
