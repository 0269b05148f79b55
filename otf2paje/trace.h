/* The files and the definitions of an OTF trace. */
#ifndef TOPAJE_OTF_TRACE_H
#define TOPAJE_OTF_TRACE_H

#include "common/base/catalog.h"
#include "common/io/input.h"
#include "common/model/reader.h"

/* OTF's "process" is any timeline: one with a parent is a thread of it. */
struct timeline {
    uint64_t id, parent_id; /* 0 for no parent. */
    const char *name;       /* Or NULL. */
    uint32_t process, track;
    uint32_t number;           /* Within the process. */
    uint32_t threads, devices; /* Of the process, if this is its first timeline. */
};

struct function {
    uint64_t group_id;
    uint32_t value;
};

struct function_group {
    bool mpi;
};

struct counter {
    uint64_t properties;
    uint32_t type;
    bool looks_back; /* A value is for the time since the one before. */
};

/* A communicator, or any other set of timelines. */
struct process_group {
    uint64_t id;
    const char *name;
    uint64_t *members; /* The ids of timelines. */
    size_t count, capacity;
};

struct collective_kind {
    uint8_t operation; /* See collective.h. */
};

/* A line of the master file. */
struct stream_entry {
    uint64_t id;
    struct timeline **timelines;
    size_t count, capacity;
};

struct trace {
    struct reading *reading;
    struct defs *defs;
    struct diagnostics *diagnostics;
    char *stem;             /* The master file is STEM.otf. */
    struct catalog streams; /* Sorted by id. */
    struct catalog timelines, functions, function_groups, counters, process_groups, collective_kinds;
    /* Ids that events use and nothing defines. They are apart, so that any thread can search the others. */
    struct catalog undefined_timelines, undefined_functions, undefined_counters;
    struct map first_counters; /* For each name, the id of its first counter. */
    uint64_t next_rank;
    bool looks_back; /* Some counter does. */
};

/* master.c. False, having reported why, unless the inputs name one trace with some stream. */
bool trace_read_master(struct trace *trace);

/* files.c. Opens STEM.STREAM.KIND, plain or compressed. NULL if that fails, which is reported unless the file
 * is optional and absent. `deflated` is set if the tracer compressed it. */
struct input *trace_open_file(struct trace *trace, uint64_t stream, const char *kind, bool optional,
                              bool *deflated);
/* The next line; NULL at the end, or where a deflated file stops inside a line. */
char *trace_line(struct input *input, bool deflated);

/* definitions.c. Reads those of all streams, then defines the processes and their timelines. */
void trace_read_definitions(struct trace *trace);
/* A timeline that has no track yet. */
NEVER_NULL struct timeline *trace_put_timeline(struct trace *trace, uint64_t id);
/* NULL unless it is defined, or events have used it. */
const struct timeline *trace_find_timeline(const struct trace *trace, uint64_t id);
/* For an id that events use and nothing defines. The first time, each reports it and defines it. */
NEVER_NULL struct timeline *trace_undefined_timeline(struct trace *trace, uint64_t id);
NEVER_NULL struct function *trace_undefined_function(struct trace *trace, uint64_t id);
NEVER_NULL struct counter *trace_undefined_counter(struct trace *trace, uint64_t id);
void trace_free(struct trace *trace);

#endif
