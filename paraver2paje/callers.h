/* The site of an MPI call, from the callers and their lines that Extrae writes in the call's own record. */
#ifndef TOPAJE_PARAVER_CALLERS_H
#define TOPAJE_PARAVER_CALLERS_H

#include "common/model/defs.h"
#include "paraver2paje/labels.h"

/* Starts zeroed, apart from the first two fields. */
struct callers {
    struct defs *defs;
    const struct labels *labels;
    struct map sites; /* By the values of a level's function and line, and the site above it. */
};

/* Whether the .pcf has labels for any caller. */
bool callers_are_labelled(const struct labels *labels);

/* `pairs` are the record's types and values, `count` numbers in all. Returns NO_SITE if they name no caller.
 */
uint32_t callers_site(struct callers *callers, const uint64_t *pairs, size_t count);

void callers_free(struct callers *callers);

#endif
