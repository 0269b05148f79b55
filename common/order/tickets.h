/* Sorting by time, with ties kept in their order. */
#ifndef TOPAJE_TICKETS_H
#define TOPAJE_TICKETS_H

#include "common/model/event.h"

/* Stands for an event while it is sorted. */
struct ticket {
    int64_t key;
    size_t index;
};

/* `tickets` has room for twice `count`, which is below 2^32. Returns that half of it which then holds them in
 * order. */
struct ticket *tickets_sort(struct ticket *tickets, size_t count);

/* What batch_sort() works in. Starts zeroed. */
struct batch_sorter {
    struct events late;
    struct ticket *tickets;
    size_t capacity;
};

/* It is quick for a batch in which most events are in order. */
void batch_sort(struct batch_sorter *sorter, struct events *batch);
void batch_sorter_free(struct batch_sorter *sorter);

#endif
