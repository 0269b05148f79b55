/* Judges a run by its baseline, for --fail-above and --fail-on-change. */
#ifndef TOPAJE_GATE_H
#define TOPAJE_GATE_H

#include "common/baseline/totals_writer.h"

/* Gets one line. `failure` is false for a line that only informs. */
typedef void verdict_taker(void *user, bool failure, const char *line);

/* Returns whether the run passes the gates that the settings ask for. With none, it only tells the run times.
 */
bool gate_passes(const struct gathered_run *run, const struct gathered_run *baseline,
                 const struct settings *settings, verdict_taker *take, void *user);

#endif
