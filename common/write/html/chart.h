/*
 * What the space-time chart draws, in bounded memory. Each row keeps its states exactly until all rows
 * together hold too many; then the fullest row gives them up for bins. Times count from `origin`.
 */
#ifndef TOPAJE_CHART_H
#define TOPAJE_CHART_H

#include "common/figures/track_list.h"
#include "common/write/html/arrows.h"
#include "common/write/html/bins.h"

enum {
    CHART_TIMELINES = 512, /* Past this, only every n-th rank is drawn. */
    CHART_MARKS = 300000,
    CHART_BINS = 1 << 18,
    CHART_ROW_BINS = 1 << 14,
};

/* Each role has its own room for rows, so that none crowds out another. */
enum row_role {
    ROW_TIMELINE,
    ROW_SIDE,
    ROW_BOOKKEEPING,
    ROW_WAITS, /* These two are drawn over their timeline. */
    ROW_PATH,
    ROW_ROLES,
};

/* A state starts, or with NONE the innermost ends. */
struct mark {
    uint64_t time;
    uint32_t value;
};

struct chart_row {
    uint32_t track;
    enum row_role role;
    struct mark *marks;
    size_t mark_count, mark_capacity;
    struct bins *bins; /* NULL while the row is exact. */

    uint32_t *stack; /* Kept for the bins only. */
    size_t depth, stack_capacity;
    uint64_t now;
};

struct chart {
    const struct defs *defs;
    int64_t origin;
    struct chart_row rows[2 * (ROW_ROLES + 1) * CHART_TIMELINES];
    size_t
        room; /* For the rows of each role; side tracks have twice as much. chart_add_ranks() doubles it. */
    size_t count, binned, marks;
    size_t by_role[ROW_ROLES];
    bool sides_full;    /* A side track of a drawn timeline has got no row. */
    size_t last_binned; /* How many marks the row that was binned last had then. */
    struct arrows arrows;

    uint32_t *rows_by_track; /* 0 if undecided, NONE if not drawn, else 1 + the row. */
    uint32_t *rank_places;   /* By process: 0 if undecided, else 1 + how many came before it. */
    size_t track_capacity, rank_capacity, ranks, stride;
};

/* The list is that of the tracks known so far; later ones get rows while there is room. */
struct chart *chart_open(const struct defs *defs, const struct track_list *list, int64_t origin);
void chart_add(struct chart *chart, const struct event *events, size_t count);
/* Gives rows to the timelines of these processes, whose events can then be added. NONE is passed over.
 * Returns whether there is any new row. */
bool chart_add_ranks(struct chart *chart, const struct track_list *list, const uint32_t *processes,
                     size_t count);
void chart_close(struct chart *chart);

/* Whether it is one of the ranks that are drawn from the start. True for NONE. */
bool chart_draws_rank(struct chart *chart, uint32_t process);
/* NULL if the track is not drawn. A side track gets its row with its first state. */
const struct chart_row *chart_row_of(const struct chart *chart, uint32_t track);

/* Turns the exact row with the most states into bins. */
void chart_bin_fullest(struct chart *chart);
/* Bins the rows about as full as those that are, so that like timelines are drawn alike. */
void chart_bin_alike(struct chart *chart);
/* Gives all rows' bins one width, of at least 2^shift, and returns its shift. Call it before reading bins. */
unsigned chart_widen(struct chart *chart, unsigned shift);

#endif
