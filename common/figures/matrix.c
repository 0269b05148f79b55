#include "common/figures/matrix.h"

static void add_to(struct matrix_cell *cell, struct matrix_cell more)
{
    cell->count += more.count;
    cell->bytes += MIN(more.bytes, UINT64_MAX - cell->bytes);
}

static void halve(struct matrix *matrix)
{
    for (size_t from = 0; from < MATRIX_SIDE; from++) {
        for (size_t to = 0; to < MATRIX_SIDE; to++) {
            struct matrix_cell cell = matrix->cells[from][to];
            matrix->cells[from][to] = (struct matrix_cell){0};
            add_to(&matrix->cells[from / 2][to / 2], cell);
        }
    }
    matrix->shift++;
}

size_t matrix_place(struct matrix *matrix, uint32_t party)
{
    GROW_TO(matrix->turns, matrix->capacity, party);
    if (UNLIKELY(!matrix->turns[party])) {
        if (matrix->parties >> matrix->shift == MATRIX_SIDE)
            halve(matrix);
        matrix->turns[party] = (uint32_t)++matrix->parties;
    }
    return (matrix->turns[party] - 1) >> matrix->shift;
}

void matrix_add(struct matrix *matrix, uint32_t from, uint32_t to, uint64_t bytes)
{
    matrix_place(matrix, from); /* Naming the receiver may move it. */
    size_t column = matrix_place(matrix, to), row = matrix_place(matrix, from);
    add_to(&matrix->cells[row][column], (struct matrix_cell){1, bytes});
    matrix->count++;
}

void matrix_free(struct matrix *matrix)
{
    free(matrix->turns);
}
