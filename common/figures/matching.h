/*
 * Which totals of two runs are of the same thing. Those of one type and name match first. The rest match by
 * their bare names: MPI_Send() as MPI_Send, and a function without TAU's source lines.
 */
#ifndef TOPAJE_MATCHING_H
#define TOPAJE_MATCHING_H

#include "common/model/run_totals.h"

struct matching {
    const struct total **partners; /* For each total of the later run: one of the earlier, or NULL. */
    bool *taken;                   /* For each total of the earlier run. */
};

/* A name has the same key in a trace, in the Paje made from it, and in a saved JSON. */
struct key key_of_name(uint64_t scope, const char *name, size_t length);

/* The key under which two names match once they are bare. */
struct key key_of_bare_name(uint64_t scope, const char *name);

struct matching matching_of(const struct total_list *before, const struct total_list *after);
void matching_free(struct matching *matching);

#endif
