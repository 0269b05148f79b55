/* The insides of a conversion, shared by the files that make an index or start from one. */
#ifndef TOPAJE_CONVERSION_H
#define TOPAJE_CONVERSION_H

#include "common/clocks/correction.h"
#include "common/index/index_file.h"
#include "common/run/outputs.h"

struct conversion {
    const struct job *job;
    struct defs *defs;
    struct correction correction;
    struct retiming retiming;
    struct pass pass;
    struct time_window window;
    int64_t trace_end; /* As measure_trace_end() gives it, if that was needed. */
    struct stage *select,
        *outputs;            /* NULL where there is none, and `outputs` also once the pass has ended. */
    struct index_use *index; /* NULL unless the pass starts from it. */
};

/* The first part of conversion_open(): all but starting the pass. `outputs` is NULL if there is none to
 * start. */
struct conversion *conversion_prepare(const struct job *job);

#endif
