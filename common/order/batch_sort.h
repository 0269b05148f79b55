/* Sorts one batch by time. Events of the same time keep their order. */
#ifndef TOPAJE_BATCH_SORT_H
#define TOPAJE_BATCH_SORT_H

#include "common/model/event.h"

/* The memory that batch_sort() works in. Starts zeroed. */
struct batch_sorter {
    struct events late;
    struct timed_index *entries;
    size_t capacity;
};

/* It is quick for a batch in which most events are in order. */
void batch_sort(struct batch_sorter *sorter, struct events *batch);
void batch_sorter_free(struct batch_sorter *sorter);

#endif
