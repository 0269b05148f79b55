/* The last stage of a conversion: it gives each batch to every writer. */
#ifndef TOPAJE_OUTPUTS_H
#define TOPAJE_OUTPUTS_H

#include "common/model/window.h"
#include "common/run/pass.h"

/* Opens the job's writers, each with a container for every track that `select` wants. That stage need not
 * be part of the pass, but must stay open until the writers are closed. */
struct stage *outputs_open(struct pass *pass, struct stage *select, struct time_window window);
/* Puts a stage last that shows each batch to the writers' preview(), if any has one. */
void outputs_add_preview(struct stage *stage);
/* While set, the bytes of the writers are to be dropped. Each must have skip(). */
void outputs_skip(struct stage *stage, bool skipping);
/* Saves all writers, or loads these from among those that were saved. */
void outputs_snapshot(struct stage *stage, struct snapshot *snapshot);
/* After pass_finish(), since a writer may list the flaws. */
void outputs_close_writers(struct stage *stage);

#endif
