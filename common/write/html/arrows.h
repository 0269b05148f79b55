/* The links that the chart draws, in bounded memory. */
#ifndef TOPAJE_ARROWS_H
#define TOPAJE_ARROWS_H

#include "common/model/writer.h"

enum {
    ARROW_LIMIT = 30000 /* Of each sort. Past this, none of that sort is drawn. */
};

/* Each is bounded by itself, so that a flood of copies leaves the messages in the picture. */
enum arrow_sort {
    ARROWS_OF_MESSAGES,
    ARROWS_OF_OTHERS,
    ARROWS_ACROSS_EDGE, /* Partly outside the window, so that no figure counts them. */
    ARROW_SORTS,
};

/* Starts zeroed. */
struct arrows {
    struct arrow_list {
        struct events links; /* With times as the output counts them. */
        uint64_t count;      /* Of all, also when they are dropped. */
        bool dropped;
    } sorts[ARROW_SORTS];
};

static inline enum arrow_sort arrow_sort_of(const struct defs *defs, const struct event *link)
{
    return link_is_message(defs, link) ? ARROWS_OF_MESSAGES : ARROWS_OF_OTHERS;
}

void arrow_list_add(struct arrow_list *list, const struct event *link, size_t limit);
void arrows_add(struct arrows *arrows, const struct defs *defs, const struct event *link);
/* Takes events as a writer's preview() gets them. */
void arrows_add_across_edge(struct arrows *arrows, const struct writing *writing, const struct event *events,
                            size_t count);
void arrows_free(struct arrows *arrows);

#endif
