/* Keeps what the user asked for: a window of time, some ranks, some states. Its output is still balanced. */
#ifndef TOPAJE_SELECT_H
#define TOPAJE_SELECT_H

#include "common/model/defs.h"
#include "common/model/settings.h"

/* In the times of the events. INT64_MIN and INT64_MAX leave an edge open. */
struct window {
    int64_t from, to;
    bool before_to;
    int64_t rebase; /* Taken from every time that is kept. */
};

struct select;

/* Whether the settings can leave anything out. If not, the stage is not needed. */
bool select_needed(const struct settings *settings);
struct select *select_open(const struct defs *defs, const struct settings *settings, struct window window);
/* Before any event: whether the track is worth a container. */
bool select_wants_track(struct select *select, uint32_t track);
/* Returns what is kept, valid until the next call. */
const struct events *select_take(struct select *select, const struct events *batch);
/* Returns the counters that enter a window in which their track has no event. `last` gives a track's end. */
const struct events *select_finish(struct select *select, int64_t (*last)(void *user, uint32_t track),
                                   void *user);
void select_close(struct select *select);

static inline int64_t window_clip(const struct window *window, int64_t time)
{
    return MAX(MIN(time, window->to), window->from) - window->rebase;
}

#endif
