/*
 * The stage that accounts for the time of every thread, worker and GPU. It must get all ranks from the
 * trace's start to its end, and finish after the stage that fills the context's analysis.
 */
#ifndef TOPAJE_ACCOUNTING_H
#define TOPAJE_ACCOUNTING_H

#include "common/model/account.h"
#include "common/model/hostfile.h"
#include "common/model/stage.h"
#include "common/model/window.h"

struct stage *accounting_open(struct stage_context *context, struct time_window window,
                              const struct hostfile *hostfile);
/* Filled when the stage finishes, and valid until it is closed. */
const struct account *accounting_results(const struct stage *stage);

#endif
