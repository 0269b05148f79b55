/* Finds how much an item must matter to be among the N that matter most, from a sample of bounded size. */
#ifndef TOPAJE_CUTOFF_H
#define TOPAJE_CUTOFF_H

#include <stdbool.h>

#include "common/base/mem.h"

/* How much an item matters: a weight, and below it 32 evenly spread bits that break ties. */
typedef __uint128_t importance;

#define KEEP_NOTHING (~(importance)0)

/* Starts zeroed. */
struct cutoffs {
    importance floor; /* What matters less has been given up. */
    importance *sample;
    size_t count, capacity;
    unsigned halvings; /* Each of the sample stands for 2 to this power of items. */
    uint64_t offered;
};

/* Takes an item that is not below the floor. Returns whether the sample is full, and wants
 * cutoffs_make_room(). */
bool cutoffs_offer(struct cutoffs *cutoffs, importance item);
/* Raises the floor as far as leaves about that many items, and shrinks the sample. */
void cutoffs_make_room(struct cutoffs *cutoffs, uint64_t still_wanted);
/* The least importance that keeps about that many items. It is never below the floor. */
importance cutoff_for(struct cutoffs *cutoffs, uint64_t wanted);

#endif
