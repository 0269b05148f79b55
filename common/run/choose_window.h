/* From --from, --to and --slice to times. */
#ifndef TOPAJE_CHOOSE_WINDOW_H
#define TOPAJE_CHOOSE_WINDOW_H

#include "common/model/window.h"
#include "common/run/job.h"

bool needs_trace_end(const struct settings *settings);
/* Where the trace ends, which takes a pass of its own; or -1 if the source will know. If there is a retiming,
 * `defs` has the ids that it goes by. */
int64_t measure_trace_end(const struct job *job, struct defs *defs, struct retiming retiming);
/* Once the source has started. `last` is what measure_trace_end() gave, or -1. A window that ends before it
 * starts is wrong usage. */
struct time_window choose_window(const struct job *job, const struct source *source, int64_t last);
/* How far reading must go to know all about the states that begin by `to`. */
int64_t time_to_read_until(const struct settings *settings, int64_t to);

#endif
