/* The two passes of --fix-clocks that come before the conversion: one for the lines, one for the moves. */
#ifndef TOPAJE_FIX_CLOCKS_H
#define TOPAJE_FIX_CLOCKS_H

#include "common/clocks/correction.h"
#include "common/run/job.h"

/* Fills the correction, and returns false if the trace needs none. `defs` gets the ids that it goes by. */
bool fix_clocks(const struct job *job, struct defs *defs, struct correction *correction);

#endif
