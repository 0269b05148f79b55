/*
 * Links between the root of a collective call and each of its other members. This cannot use model/matcher.h:
 * Akypuera's traces mix the calls of different communicators in one series, only the root's record says how
 * many members a call has, and a link is due before the other members have come.
 */
#ifndef TOPAJE_COLLECTIVES_H
#define TOPAJE_COLLECTIVES_H

#include "common/model/defs.h"
#include "common/pair/links.h"

/* Starts zeroed, apart from the first three fields. */
struct collectives {
    const struct defs *defs;
    struct channels *channels; /* Where members wait for their root. */
    struct links *links;

    struct map index;
    struct series *series;
    size_t series_count, series_capacity;
    struct series_member *members;
    size_t member_count, member_capacity;
    size_t open_calls;
    uint64_t weight_added; /* The weight of all series and members so far; a clock for their ages. */
    size_t kept;           /* The weight that was left after the last pruning. */
    uint64_t *given_up;    /* A bit for the hash of each series that was given up, or NULL. */
};

/* Takes an EVENT_ROOT or an EVENT_MEMBER. */
void collectives_take(struct collectives *collectives, const struct event *event);
/* Counts the members that roots still miss as unpaired, and forgets everything. */
void collectives_finish(struct collectives *collectives);

#endif
