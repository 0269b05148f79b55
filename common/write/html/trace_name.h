/* What the page calls its trace. */
#ifndef TOPAJE_TRACE_NAME_H
#define TOPAJE_TRACE_NAME_H

#include "common/model/run_totals.h"

/* A text to be freed. It is the same by whatever path, and in whatever order, the inputs are named. */
char *trace_name(const char *const *inputs, size_t count, const char *const *usual_names);
/* The same for one of the baselines. It also gets its folder if it would have the name of the trace itself,
 * and as many folders as tell it from the other baselines. */
char *baseline_name(const char *path, const struct run_totals *baselines, const char *own_name,
                    const char *const *usual_names);

#endif
