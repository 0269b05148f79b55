/*
 * The exact matrix: for each kind of link, how much went from whom to whom. Past PAIRS_IN_MEMORY pairs,
 * sorted runs of them go to a temporary file, and are merged as they are read.
 */
#ifndef TOPAJE_PAIRS_H
#define TOPAJE_PAIRS_H

#include "common/figures/volume.h"
#include "common/model/layout.h"

enum {
    PAIRS_IN_MEMORY = 250000,
    HEAVIEST_PAIRS = 10,
};

struct pair {
    struct volume volume;
    uint32_t value; /* The kind of link. */
    uint32_t from, to;
    bool of_ranks; /* The ends are processes. They are containers if the link is local, or one has no rank. */
};

struct pairs;

/* Borrows the layout. `in_memory` is PAIRS_IN_MEMORY, except in tests. */
struct pairs *pairs_open(struct layout *layout, size_t in_memory);
void pairs_add(struct pairs *pairs, const struct event *link);
/* Ends the adding, and returns the first pair, or NULL. May be called again to start over. The order is by
 * value, containers before ranks, then by sender and receiver. A pair is valid until the next call. */
const struct pair *pairs_first(struct pairs *pairs);
const struct pair *pairs_next(struct pairs *pairs);
/* Moves a failure of the temporary file to the diagnostics. Takes NULL. */
void pairs_close(struct pairs *pairs, struct diagnostics *diagnostics);

static inline bool pairs_are_of_one_kind(const struct pair *a, const struct pair *b)
{
    return a->value == b->value && a->of_ranks == b->of_ranks;
}

/* The pairs with most bytes, then with most links, heaviest first. Starts zeroed, apart from `by_count`. */
struct heaviest {
    bool by_count; /* The number of links decides before the bytes do. */
    struct pair pairs[HEAVIEST_PAIRS];
    size_t count;
};

void heaviest_offer(struct heaviest *heaviest, const struct pair *pair);

#endif
