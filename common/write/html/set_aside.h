/*
 * The states and arrows that the chart of a wide trace has no rows for. Which ranks matter most is known only
 * at the end, so until then all of them go to temporary files.
 */
#ifndef TOPAJE_SET_ASIDE_H
#define TOPAJE_SET_ASIDE_H

#include "common/write/html/chart.h"
#include "common/write/html/tape.h"

/* Starts zeroed. */
struct set_aside {
    struct tape marks, links;
};

/* Takes events that the chart has had. */
void set_aside_add(struct set_aside *aside, const struct chart *chart, const struct event *events,
                   size_t count);
/* Calls `take` for each event that was set aside. Those of one track come in their order. */
void set_aside_play(struct set_aside *aside, void (*take)(void *user, const void *event), void *user);
void set_aside_free(struct set_aside *aside, struct diagnostics *diagnostics);

#endif
