/*
 * A stable sort of any number of items of one size. When more would be in memory than a run holds, sorted
 * runs go to a temporary file, and are merged as they are read.
 */
#ifndef TOPAJE_SORTER_H
#define TOPAJE_SORTER_H

#include "common/base/diagnostics.h"

struct sorting {
    size_t item_size;
    size_t run_items;                                                /* The most that are held in memory. */
    int (*compare)(const void *left, const void *right, void *user); /* As for qsort_r(). */
    void *user;
    struct diagnostics
        *diagnostics; /* A failure of the temporary file refuses the run, and ends the items. */
};

struct sorter;

struct sorter *sorter_open(struct sorting sorting);
/* Copies the item. */
void sorter_add(struct sorter *sorter, const void *item);
/* Ends the adding, and returns the first item, or NULL. May be called again to start over. */
const void *sorter_first(struct sorter *sorter);
/* Returns NULL after the last item. An item is valid until the next call. */
const void *sorter_next(struct sorter *sorter);
void sorter_close(struct sorter *sorter);

#endif
