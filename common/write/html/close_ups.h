/*
 * The exact states and arrows around each finding, where the chart has only bins and no arrows. Findings are
 * known only at the end, so until then all that the chart is given goes to a temporary file.
 */
#ifndef TOPAJE_CLOSE_UPS_H
#define TOPAJE_CLOSE_UPS_H

#include "common/write/html/chart.h"
#include "common/write/html/tape.h"

enum {
    CLOSE_UP_MARKS = 40000, /* Past this, the fullest rows are left out, the finding's own last. */
    CLOSE_UP_ARROWS = 4000, /* Past this, all are. */
    CLOSE_UP_ROOM = 2,      /* Before and after the worst wait, in lengths of its call. */
};

struct close_up {
    struct any_finding finding;
    int64_t from, to; /* From the chart's origin. */
    struct close_up_row {
        struct mark *marks; /* Of the calls that reach into the stretch, with their whole times. */
        size_t count, capacity;
        size_t later; /* Open states that began after the stretch. */
        bool left_out;
    } * rows; /* As in the chart. */
    size_t marks;
    struct arrow_list arrows; /* Of the sorts that the chart has dropped. */
};

/* Starts zeroed. */
struct close_ups {
    struct tape marks, links;
    struct close_up items[MAX_FINDINGS];
    size_t count;
};

/* The process that causes the worst instance, or NONE. It need not be the one that causes most of them. */
static inline uint32_t worst_cause_of(const struct any_finding *finding)
{
    return finding->wait ? finding->wait->worst.cause : NONE;
}

/* Takes events that the chart has had. */
void close_ups_add(struct close_ups *close_ups, const struct chart *chart, const struct event *events,
                   size_t count);
/* Fills the items, once the chart is as coarse as it will be. There are none if it has lost nothing. */
void close_ups_cut(struct close_ups *close_ups, const struct chart *chart, const struct writing *writing);
void close_ups_free(struct close_ups *close_ups, const struct chart *chart, struct diagnostics *diagnostics);

#endif
