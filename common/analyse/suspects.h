/* Chooses the charges that may be worth a finding, and finds what their ranks ran to be late. */
#ifndef TOPAJE_SUSPECTS_H
#define TOPAJE_SUSPECTS_H

#include "common/analyse/causes.h"

enum {
    MAX_SUSPECTS = 16,
    LEAST_SHARE = 1000, /* A finding costs at least one part in this many of the ranks' time. */
};

/* The state in which a late rank has spent longer than those that wait for it, since they last met. */
struct reason {
    bool found;
    bool exact;       /* All the waits were looked at, not only some. */
    bool starts_late; /* It is no state: the rank's first one begins later than theirs. */
    uint32_t value;   /* NONE for outside any state. */
    double own_time, waiters_time;
};

/* The charges of one rank; or those of several ranks, at one call, of which none stands out. */
struct suspect {
    struct charge *largest, *with_worst;
    __int128_t direct, indirect;
    uint64_t count;
    size_t ranks; /* How many are charged. */
    bool at_several_calls;
    struct reason reason;

    size_t waiting_ranks; /* sums.c counts these, */
    uint32_t last_waiter; /* with the help of the rank that it saw last. */
};

struct suspects {
    struct suspect items[MAX_SUSPECTS]; /* One that was merged into another has no `largest`. */
    size_t count;
};

/* Sets `suspect` in the charges. */
void suspects_choose(struct suspects *suspects, struct causes *causes);
/* reasons.c: fills `reason` in each. */
void suspects_find_reasons(struct suspects *suspects, const struct causes *causes);
/* Makes one of those that have the same rank and reason. */
void suspects_merge(struct suspects *suspects);

static inline __int128_t suspect_time(const struct suspect *suspect)
{
    return suspect->direct + suspect->indirect;
}

#endif
