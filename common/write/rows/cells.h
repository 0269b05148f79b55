/* The cells of a row. Each function writes the comma before its cell. */
#ifndef TOPAJE_CELLS_H
#define TOPAJE_CELLS_H

#include "common/io/output.h"
#include "common/write/fields.h"
#include "common/write/rows/rows.h"

enum {
    CELL_WORD = 32,
    THOUSAND = 1000,
    NANOSECOND_DECIMALS = 9
};

/* ", NAME", with room to copy it in whole words. */
struct cell {
    const char *text;
    size_t length;
};

struct cells {
    struct output *output;
    struct row_style style;
    int64_t time_unit; /* Of the times that are shown, in nanoseconds. */
    int64_t unit;      /* Of the last decimal, in billionths; 0 if only printf can tell. */
    char triples[THOUSAND][4];
    struct cell zeros; /* The point and the decimals of a whole number. */
    struct arena arena;
};

static const struct slot comma = {", ", 2};

void cells_open(struct cells *cells, const struct writing *writing, struct row_style style);
/* It lives until the arena is freed. */
struct cell cells_make(struct cells *cells, const char *name);

/* These leave as much room after them as a row needs, however long the text. */
char *put_long_cell(struct cells *cells, char *at, struct cell cell);
char *put_text(struct cells *cells, char *at, const char *text, size_t length);

static inline char *put_cell(struct cells *cells, char *at, struct cell cell)
{
    if (UNLIKELY(cell.length > CELL_WORD))
        return put_long_cell(cells, at, cell);
    memcpy(at, cell.text, CELL_WORD);
    return at + cell.length;
}

/* Times are shown in the trace's own unit. */
double cells_shown_time(const struct cells *cells, int64_t time);
char *put_time(const struct cells *cells, char *at, int64_t time);
/* Start, end and duration. */
char *put_times(const struct cells *cells, char *at, int64_t start_time, int64_t end_time);
/* A counter's. */
char *put_value(struct cells *cells, char *at, struct number number);

#endif
