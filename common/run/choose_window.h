/* From --from, --to and --slice to times. */
#ifndef TOPAJE_CHOOSE_WINDOW_H
#define TOPAJE_CHOOSE_WINDOW_H

#include "common/model/window.h"
#include "common/run/job.h"

/* Once the source has started. `last` is what first_reading_find_end() gave, or -1. A window that ends before
 * it starts is wrong usage. */
struct time_window choose_window(const struct job *job, const struct source *source, int64_t last);
/* How far reading must go to know all about the states that begin by `to`. */
int64_t time_to_read_until(const struct settings *settings, int64_t to);

#endif
