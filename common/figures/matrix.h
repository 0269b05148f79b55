/* The pairs of each kind of link as a picture of bounded size. Past that size, neighbours share a group. */
#ifndef TOPAJE_MATRIX_H
#define TOPAJE_MATRIX_H

#include "common/figures/figures.h"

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
    struct heaviest heaviest;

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

/* Of finished figures that have pairs. */
struct matrices *matrices_of(const struct figures *figures);
void matrices_free(struct matrices *matrices);

#endif
