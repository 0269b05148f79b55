/* The pairs of each kind of link as a picture of bounded size. Past that size, neighbours share a group. */
#ifndef TOPAJE_MATRIX_H
#define TOPAJE_MATRIX_H

#include "common/figures/pairs.h"

enum {
    MATRIX_KINDS = 24,
    MATRIX_SIDE = 512,
    MATRIX_CELLS = 1 << 17, /* That are not empty, in all kinds together. */
};

struct matrix {
    uint32_t value; /* These two are as in struct pair. */
    bool of_ranks;
    struct volume total;
    uint64_t pair_count;
    struct heaviest heaviest, busiest; /* By bytes, and by the number of links. */

    uint32_t *parties; /* All processes, or the containers that the links join, in the order of the pairs. */
    size_t party_count;
    size_t group_size, side; /* Group i has the parties from i * group_size. */
    struct matrix_cell {
        uint32_t from, to; /* Groups. */
        struct volume volume;
    } * cells; /* Those that are not empty, row by row. */
    size_t cell_count, cell_capacity;
};

/* The kinds with most links, most first. */
struct matrices {
    struct matrix items[MATRIX_KINDS];
    size_t count;
    size_t unlisted;
};

/* Ends the adding to the pairs. */
struct matrices *matrices_of(const struct layout *layout, struct pairs *pairs);
void matrices_free(struct matrices *matrices);

/* The pairs of each link type that a trace defines itself, whatever the links' values: some tracers name a
 * link for its size or its tag. Starts zeroed. */
struct type_pairs {
    struct pairs *pairs; /* NULL until there is such a link. A type's first value stands for all. */
    struct link_type_values {
        uint32_t first;
        bool used, several;
    } * types;
    size_t capacity;
};

void type_pairs_add(struct type_pairs *by_type, struct layout *layout, const struct event *link);
void type_pairs_close(struct type_pairs *by_type, struct diagnostics *diagnostics);

#endif
