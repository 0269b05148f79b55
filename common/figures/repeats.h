/*
 * StarPU sets the state of a task twice at one instant: by its name, and then with its details. This makes
 * one call of the two for the figures. The rows keep both, as pj_dump does.
 */
#ifndef TOPAJE_FIGURES_REPEATS_H
#define TOPAJE_FIGURES_REPEATS_H

#include "common/model/event.h"

/* Starts zeroed. */
struct repeat_filter {
    struct repeat_track {
        struct event enter; /* The latest. */
        bool is_last;       /* No end of a state has come since. */
        bool holds_end;     /* Its state has ended at once, and that end is held back. */
    } * tracks;
    size_t capacity;
    struct events kept;
};

/* Each returns the events that are ready, which are valid until the next call. */
const struct events *repeat_filter_take(struct repeat_filter *filter, const struct event *events,
                                        size_t count);
const struct events *repeat_filter_finish(struct repeat_filter *filter);
void repeat_filter_free(struct repeat_filter *filter);

#endif
