/* Names from a trace: trimming them, keeping them apart, and their plain form. */
#ifndef TOPAJE_NAMES_H
#define TOPAJE_NAMES_H

#include "common/base/limits.h"
#include "common/base/map.h"

enum {
    NAME_BUFFER = LIMIT_NAME_BYTES + 32
};

/* Moves past leading blanks, and returns the length without the trailing ones. */
size_t name_trim(const char **name);

/*
 * Writes the name for outputs that can escape nothing: with ' for ", ; for a comma and a blank for a control
 * byte. It is cut to the limit, is never empty, and never looks like an alias (@ and a few letters or
 * digits). Returns its length.
 */
size_t name_plain(char plain[NAME_BUFFER], const char *name, size_t length);

/* Narrows "MPI_Send()", "PMPI_Send" or "int MPI_Send(void *) C" to MPI_Send and returns that length; else
 * returns 0. */
size_t name_mpi_call(const char **name, size_t length);

/* "MPI_Send" for "PMPI_Send", as SimGrid names the calls; any other name as it is. */
const char *name_without_pmpi(const char *name);

/* The names that are taken. Starts zeroed. */
struct names {
    struct map taken;
    struct arena arena;
};

/* A copy of the name, with a few marks added if the scope has it already. Lives until names_free(). */
const char *names_add(struct names *names, uint64_t scope, const char *name, size_t length);
void names_free(struct names *names);

#endif
