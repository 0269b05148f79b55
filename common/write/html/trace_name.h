/* What the page calls its trace. */
#ifndef TOPAJE_TRACE_NAME_H
#define TOPAJE_TRACE_NAME_H

#include "common/base/mem.h"

/* A text to be freed. It is the same by whatever path, and in whatever order, the inputs are named. */
char *trace_name(const char *const *inputs, size_t count, const char *const *usual_names);
/* The same for a baseline. It also gets its folder if it would have the name of the trace itself. */
char *baseline_name(const char *path, const char *own_name, const char *const *usual_names);

#endif
