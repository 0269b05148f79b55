/*
 * Finds who waits for whom, the efficiencies and the critical path. The stage follows a pairing that gives
 * notices, and must get all ranks from the trace's start to its end.
 */
#ifndef TOPAJE_ANALYSE_H
#define TOPAJE_ANALYSE_H

#include "common/model/analysis.h"
#include "common/model/stage.h"
#include "common/model/window.h"

extern const struct flaw_kind flaw_late_partner;

struct analyse_plan {
    struct time_window window;
    size_t calls, halves; /* Limits: of the calls, and of the halves, that wait to be settled. */
    size_t recent_calls;  /* Fewer than `calls`: held in any case if messages come whole, since they are known
                             late. */
    bool tracks;          /* When it finishes, it hands on the waits and the path as states of side tracks,
                           * in batches of their own. */
};

/* Adds definitions, so it must come before the pass starts and before any output is laid out. */
struct stage *analyse_open(struct stage_context *context, struct analyse_plan plan);
/* Filled when the stage finishes, and valid until it is closed. */
const struct analysis *analyse_results(const struct stage *stage);

#endif
