/* From the arguments to the trace files to read, each with its event file. */
#ifndef TOPAJE_TAU_FIND_H
#define TOPAJE_TAU_FIND_H

#include "common/model/reader.h"

struct trace_file {
    char *path, *edf;
    bool unmerged;                  /* Named tautrace.NODE.CONTEXT.THREAD.trc. */
    uint64_t node, context, thread; /* If so. */
};

/* Returns how many files it stores, in order; 0 once it has reported why there are none. */
size_t tau_find(struct reading *reading, struct trace_file **files);
void tau_files_free(struct trace_file *files, size_t count);

#endif
