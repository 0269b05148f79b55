/* A stable sort of any number of events, in runs that go to a temporary file when memory would grow. */
#ifndef TOPAJE_SORTER_H
#define TOPAJE_SORTER_H

#include "common/base/diagnostics.h"
#include "common/model/event.h"

enum {
    SORTER_RUN = 1 << 18
};

struct keyed_event {
    int64_t key;
    struct event event;
};

struct sorter;

struct sorter *sorter_open(struct diagnostics *diagnostics, size_t run_events);
void sorter_add(struct sorter *sorter, int64_t key, const struct event *event);
/* Ends the adding, and returns the first event, or NULL. May be called again to start over. */
const struct keyed_event *sorter_first(struct sorter *sorter);
const struct keyed_event *sorter_next(struct sorter *sorter);
void sorter_close(struct sorter *sorter);

#endif
