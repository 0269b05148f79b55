/* Lines for a set of clocks, such that no message between them ends before it starts, or nearly. */
#ifndef TOPAJE_FIT_H
#define TOPAJE_FIT_H

#include "common/clocks/correction.h"
#include "common/clocks/pairs.h"

/* Both fill their field of `lines`, one for each clock, and leave that of the reference at 0. */
void fit_drifts(const struct clock_pairs *pairs, struct clock_line *lines, size_t clocks, uint32_t reference);
/* Takes the drifts as given. Returns by how much a receive may still be early. */
int64_t fit_offsets(const struct clock_pairs *pairs, struct clock_line *lines, size_t clocks,
                    uint32_t reference);

#endif
