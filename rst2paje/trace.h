/* Finds the files of a rastro trace, and learns from their first records whose they are. */
#ifndef TOPAJE_RASTRO_TRACE_H
#define TOPAJE_RASTRO_TRACE_H

#include "common/model/reader.h"
#include "rst2paje/header.h"

/* Starts zeroed. */
struct rastro_trace {
    struct rastro_file *files; /* By rank, then thread. */
    size_t count, capacity;
    struct paths paths;
    struct paths leftovers; /* The .part files of folders that have .rst files too. */
    struct arena arena;
};

/* `sync` is the path of a file that replaces the trace's own clock samples, or NULL.
 * Returns false, having reported why, if there is nothing to convert. */
bool rastro_trace_open(struct rastro_trace *trace, struct reading *reading, const char *sync);
void rastro_trace_free(struct rastro_trace *trace);

static inline void rastro_trace_add(struct rastro_trace *trace, const struct rastro_file *file)
{
    GROW_TO(trace->files, trace->capacity, trace->count);
    trace->files[trace->count++] = *file;
}

#endif
