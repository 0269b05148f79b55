/* Who sent how much to whom. Past MATRIX_SIDE parties, neighbours share a row and a column. */
#ifndef TOPAJE_MATRIX_H
#define TOPAJE_MATRIX_H

#include "common/model/event.h"

enum {
    MATRIX_SIDE = 128
};

/* Starts zeroed. Parties are known by any dense id, and stand in the order in which they were first named. */
struct matrix {
    struct matrix_cell {
        uint64_t count;
        uint64_t bytes;                /* Stops at UINT64_MAX. */
    } cells[MATRIX_SIDE][MATRIX_SIDE]; /* By sender, then receiver. */
    uint64_t count;
    unsigned shift;
    uint32_t *turns; /* By id: 0, or 1 + how many parties came before it. */
    size_t parties, capacity;
};

/* The party's row and column, valid until another party is named. */
size_t matrix_place(struct matrix *matrix, uint32_t party);
void matrix_add(struct matrix *matrix, uint32_t from, uint32_t to, uint64_t bytes);
void matrix_free(struct matrix *matrix);

#endif
