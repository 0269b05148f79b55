/* Chooses the simplest account of the clocks that the messages allow: by host before by process, and an
 * offset before an offset with a drift. */
#ifndef TOPAJE_ESTIMATE_H
#define TOPAJE_ESTIMATE_H

#include "common/clocks/correction.h"
#include "common/clocks/flights.h"

/* `routes` are between processes. Fills the correction's lines, and returns whether they are by host. */
bool estimate_clocks(const struct routes *routes, const struct defs *defs, struct correction *correction);

#endif
