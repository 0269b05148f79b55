/* The cells of a row. Each function writes the comma before its cell. */
#ifndef TOPAJE_CELLS_H
#define TOPAJE_CELLS_H

#include "common/io/output.h"
#include "common/write/fields.h"
#include "common/write/rows/rows.h"

enum {
    CELL_WORD = 32,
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
    int64_t half;       /* Of the last decimal, in nanoseconds. */
    uint64_t cut_bytes; /* Those among the last eight of nine decimals that are not shown. */
    struct cell zeros;  /* The point and the decimals of a whole number. */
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

/* As printf would. */
char *put_real_cell(const struct cells *cells, char *at, double real);

/* Returns NULL where only a double can tell how pj_dump rounds, as exactly between two last digits. */
static ALWAYS_INLINE char *put_billionths(const struct cells *cells, char *at, int64_t billionths)
{
    at = put_seconds(put_slot(at, &comma), billionths + cells->half);
    if (cells->style.decimals == NANOSECOND_DECIMALS)
        return at;
    uint64_t last = spread_digits((uint32_t)((uint64_t)(billionths + cells->half) % HUNDRED_MILLION));
    return UNLIKELY(billionths < 0 || !(last & cells->cut_bytes))
               ? NULL
               : at - (NANOSECOND_DECIMALS - cells->style.decimals);
}

/* The time from `start` to `end`. */
static ALWAYS_INLINE char *put_span(const struct cells *cells, char *at, int64_t start, int64_t end)
{
    char *after = put_billionths(cells, at, end - start);
    return LIKELY(after) ? after : put_real_cell(cells, at, (double)end / BILLION - (double)start / BILLION);
}

static ALWAYS_INLINE char *put_time(const struct cells *cells, char *at, int64_t time)
{
    return put_span(cells, at, 0, time - cells->style.lifted);
}

/* Start, end and duration. */
char *put_times(const struct cells *cells, char *at, int64_t start, int64_t end);
/* A counter's. */
char *put_value(struct cells *cells, char *at, struct number number);

#endif
