/* How a place in the source is told to people. */
#ifndef TOPAJE_SITE_H
#define TOPAJE_SITE_H

#include "common/model/defs.h"

/*
 * Returns "solve (solver.c:120)", or as much of that as is known, for the caller to free. The file is named
 * without its folders. Returns NULL if neither the function nor the file is known.
 */
char *site_text(const struct defs *defs, uint32_t site);

#endif
