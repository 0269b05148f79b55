/* The stretch of time that the user has asked for. */
#ifndef TOPAJE_WINDOW_H
#define TOPAJE_WINDOW_H

#include <stdbool.h>

#include "common/base/mem.h"

/* In the times of the events. INT64_MIN and INT64_MAX leave an edge open. */
struct time_window {
    int64_t from, to;
    bool before_to; /* The instant `to` itself is outside. */
    int64_t rebase; /* Taken from every time that is kept. */
    int64_t
        preview_end; /* A preview gets each link that ends by then; see `looks_past_window` in writer.h. */
};

static inline bool window_not_past(const struct time_window *window, int64_t time)
{
    return time < window->to || (time == window->to && !window->before_to);
}

static inline bool window_has(const struct time_window *window, int64_t time)
{
    return time >= window->from && window_not_past(window, time);
}

/* The nearest time in the window, as the output counts it. */
static inline int64_t window_clip(const struct time_window *window, int64_t time)
{
    return MAX(MIN(time, window->to), window->from) - window->rebase;
}

/* How much of a span lies in the window. */
static inline int64_t window_overlap(const struct time_window *window, int64_t from, int64_t to)
{
    return window_clip(window, to) - window_clip(window, from);
}

#endif
