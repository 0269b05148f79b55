/* A message has two sides: the parts of its sender and of its receiver. This finds the calls that take their
 * steps. */
#ifndef TOPAJE_SIDES_H
#define TOPAJE_SIDES_H

#include "common/analyse/threads.h"

struct side {
    struct part part;
    struct side *partner; /* NULL until it is paired. Two partners are released together. */
    struct side *alike;   /* The next of the whole messages whose records are the same. */
    uint32_t birth;       /* How many sides were made before it. */
    uint8_t references;
    bool placing[STEPS]; /* The call that takes this step has yet to end. */
    bool large;          /* In the ideal run, this send needs its receive to be posted. */
    bool alone;          /* It will get no partner. */
    bool forced;         /* Its finish was settled before all was known. */
};

/* Starts zeroed, apart from the first two fields. */
struct sides {
    struct threads *threads;
    size_t limit; /* Of the steps that wait for their calls. */

    struct recycler store;
    uint32_t births;
    struct early_steps *early; /* For each thread, the steps that wait for their calls to end. */
    size_t early_capacity, early_count;

    uint64_t late;        /* Messages that were paired too late for a call that may have waited for them. */
    uint64_t no_sender;   /* Finished receives whose send's call is not known. */
    uint64_t lone_sends;  /* Sends that have no partner. */
    uint64_t no_receiver; /* Sends whose finish, or whose receive's start, is not known. */
};

/* Where a record puts a step: in a call of one of these kinds, which holds that time on that track. */
struct step_record {
    int64_t time;
    uint32_t track;
    unsigned kinds;
    enum step step;
};

/* The caller has the new side's one reference. */
struct side *sides_add(struct sides *sides, enum part_kind kind);
void sides_release(struct sides *sides, struct side *side);
/* Gives the step to its call, now or when that ends. */
void sides_place_step(struct sides *sides, struct side *side, struct step_record record);
/* Gives a call that has just ended the steps that were waiting for it. */
void sides_end_call(struct sides *sides, struct call *call);
/* Stops waiting for calls. */
void sides_forget_early_steps(struct sides *sides);
void sides_free(struct sides *sides);

/* Whether all that the side's finish may have waited for is known. */
static inline bool side_is_resolved(const struct side *side)
{
    const struct side *partner = side->partner;
    if (!partner)
        return side->alone;
    /* A receive that is still to find its call may turn out to be a blocking one, which starts it too. */
    bool may_block = partner->part.kind == PART_RECEIVE && partner->placing[STEP_FINISH];
    return partner->part.calls[STEP_START] || !(partner->placing[STEP_START] || may_block);
}

#endif
