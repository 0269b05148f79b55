/* The site of an MPI call, from the callers and their lines that Extrae writes with it. They are in the
 * call's own record or, if a message comes between, in the next record of events. */
#ifndef TOPAJE_PARAVER_CALLERS_H
#define TOPAJE_PARAVER_CALLERS_H

#include "paraver2paje/types.h"

/* Starts zeroed. */
struct callers {
    bool labelled;    /* The .pcf has callers. If not, callers_take() need not be called. */
    struct map sites; /* By the values of a level's function and line, and the site above it. */
    size_t awaited;   /* The place in the batch, plus 1, of a call whose record had no callers; else 0. */
};

void callers_open(struct callers *callers, const struct labels *labels);

/* Takes a record of events whose types and values are `pairs`, `count` numbers in all. Its events are those
 * of the batch from `first` on. */
void callers_take(struct callers *callers, const struct types *types, const uint64_t *pairs, size_t count,
                  struct events *out, size_t first);

void callers_free(struct callers *callers);

#endif
