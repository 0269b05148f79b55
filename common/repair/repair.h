/* Turns whatever a trace says of its states into balanced ENTER and LEAVE events, in order on each track. */
#ifndef TOPAJE_REPAIR_H
#define TOPAJE_REPAIR_H

#include "common/pair/pair.h"

extern const struct flaw_kind flaw_step_back, flaw_stray_leave, flaw_closed_by_outer, flaw_open_at_end,
    flaw_overlap;

struct repair;

/* Appends to `out`. */
struct repair *repair_open(const struct defs *defs, struct diagnostics *diagnostics, struct events *out);
/* Hands arrows and their halves to `pair`, or leaves them out if that is NULL. */
void repair_take(struct repair *repair, const struct events *batch, struct pair *pair);
/* Closes what is open, at the last record of its timeline. That is a flaw unless it is after `horizon`. */
void repair_finish(struct repair *repair, int64_t horizon);
/* After the finish: the time of the last record of the track's timeline, or -1. */
int64_t repair_last(const struct repair *repair, uint32_t track);
void repair_close(struct repair *repair);

#endif
