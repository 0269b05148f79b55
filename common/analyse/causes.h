/*
 * Passes the time of each wait back to where it began. The waits are read backwards. Each costs its own time
 * and what later waits have passed to it. It passes a part of that on to the waits of its cause, in
 * proportion to their lengths, and charges the rest to the cause itself.
 */
#ifndef TOPAJE_CAUSES_H
#define TOPAJE_CAUSES_H

#include "common/analyse/analyser.h"

/* The waits of one kind, at one call and site, for one rank that was not itself waiting. */
struct charge {
    __int128_t direct, indirect; /* The time of those waits, and of others that they cause in turn. */
    uint64_t count;
    uint32_t rank;    /* An index in the results. */
    uint32_t suspect; /* The user may set this. It starts as NONE. */
    struct wait worst;
    struct thread *worst_waiter;
    int64_t worst_time; /* Its direct time inside the window. */
};

/* A wait that was picked to stand for others, with a chance that follows its cost. */
struct picked_wait {
    struct wait wait;
    struct thread *waiter;
    uint32_t charge;
    double cost_before,
        cost_after; /* The cost of all waits that were read before it, without it and with it. */
};

/* Starts zeroed, apart from `analyser`. */
struct causes {
    struct analyser *analyser;

    struct charge *charges;
    size_t count, capacity;
    struct map index;

    struct picked_wait *picked; /* The latest come first. */
    size_t picked_count;
    double cost;      /* Of all waits so far. */
    double pick_step; /* A wait is picked each time that `cost` passes a multiple of this; if 0, all are. */
};

/* Makes the charges, and adds them up by rank in the results. */
void causes_find(struct causes *causes);
/* Returns the charge that a wait has been added to, or NULL. */
struct charge *causes_charge_of(const struct causes *causes, const struct wait *wait);
/* For how many waits like itself a picked one stands. */
double causes_weight_of(const struct causes *causes, const struct picked_wait *picked);
void causes_free(struct causes *causes);

static inline __int128_t charge_time(const struct charge *charge)
{
    return charge->direct + charge->indirect;
}

#endif
