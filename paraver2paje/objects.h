/* The header of a .prv file and its .row file: the applications, tasks, threads and nodes of the trace. */
#ifndef TOPAJE_PARAVER_OBJECTS_H
#define TOPAJE_PARAVER_OBJECTS_H

#include "common/io/input.h"
#include "common/model/defs.h"

/* Starts zeroed. */
struct objects {
    struct paraver_task {
        uint32_t first_track, threads; /* The header's threads are the first tracks, in its order. */
        uint32_t process, node;        /* Nodes count from 1; 0 is none. */
    } * tasks;
    size_t task_count, task_capacity;
    struct application {
        struct paraver_task *tasks; /* Among those of all. */
        size_t count;
    } * applications, first;
    size_t application_count, application_capacity, thread_count;
    int64_t end; /* Of the run, as the header announces it; or 0. */
};

/* Defines the timelines and the unit of time. False once it has reported why it cannot. */
bool objects_read_header(struct objects *objects, struct input *input, struct defs *defs);
/* Names them, and their hosts. `row` may be NULL. */
void objects_read_names(const struct objects *objects, struct input *row, struct defs *defs);
/* The track of application:task:thread, all from 1. One that the header lacks is added. */
uint32_t objects_define(struct defs *defs, const uint64_t object[3]);
void objects_free(struct objects *objects);

/* The same for a thread of the header; NONE for any other numbers. */
static inline uint32_t objects_find(const struct objects *objects, const uint64_t object[3])
{
    struct application application = objects->first;
    if (UNLIKELY(object[0] != 1))
        application = object[0] - 1 < objects->application_count ? objects->applications[object[0] - 1]
                                                                 : (struct application){0};
    if (UNLIKELY(object[1] - 1 >= application.count))
        return NONE;
    const struct paraver_task *task = &application.tasks[object[1] - 1];
    return LIKELY(object[2] - 1 < task->threads) ? task->first_track + (uint32_t)object[2] - 1 : NONE;
}

#endif
