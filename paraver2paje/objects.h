/* The header of a .prv file and its .row file: the applications, tasks, threads and nodes of the trace. */
#ifndef TOPAJE_PARAVER_OBJECTS_H
#define TOPAJE_PARAVER_OBJECTS_H

#include "common/io/input.h"
#include "common/model/defs.h"

/* Starts zeroed. */
struct objects {
    struct paraver_task {
        uint32_t application, rank, process;
        uint64_t threads, node; /* Nodes count from 1; 0 is none. */
    } * tasks;
    size_t task_count, task_capacity;
    uint32_t *threads; /* Their tracks, in the order of the header. */
    size_t thread_count;
    struct map index;
};

/* Defines the timelines and the unit of time. False once it has reported why it cannot. */
bool objects_read_header(struct objects *objects, struct input *input, struct defs *defs);
/* Names them, and their hosts. `row` may be NULL. */
void objects_read_names(const struct objects *objects, struct input *row, struct defs *defs);
/* The track of application:task:thread, all from 1. One that the header lacks is added. */
uint32_t objects_track(struct defs *defs, const uint64_t object[3]);
bool objects_declared(const struct objects *objects, const uint64_t object[3]);
void objects_free(struct objects *objects);

#endif
