/*
 * Turns whatever a trace says of its states into balanced ENTER and LEAVE events, in order on each track.
 * When it finishes, it closes what is open at the last record of its timeline, and tells the context where
 * each ends.
 */
#ifndef TOPAJE_REPAIR_H
#define TOPAJE_REPAIR_H

#include "common/model/stage.h"

extern const struct flaw_kind flaw_step_back, flaw_stray_leave, flaw_closed_by_outer, flaw_open_at_end,
    flaw_overlap, flaw_sample_steps_back;

struct stage *repair_open(struct stage_context *context);

#endif
