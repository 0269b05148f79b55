#include "common/write/html/arrows.h"

void arrow_list_add(struct arrow_list *list, const struct event *link, size_t limit)
{
    list->dropped = ++list->count > limit;
    if (list->dropped)
        list->links.count = 0;
    else
        events_copy(&list->links, link);
}

void arrows_add(struct arrows *arrows, const struct defs *defs, const struct event *link)
{
    arrow_list_add(&arrows->sorts[arrow_sort_of(defs, link)], link, ARROW_LIMIT);
}

static bool crosses_edge(const struct time_window *window, const struct event *link)
{
    int64_t first = MIN(link_start(link), link_end(link)), last = link->time;
    return last > window->from && last <= window->preview_end && first < window->to &&
           !(window_has(window, first) && window_has(window, last));
}

void arrows_add_across_edge(struct arrows *arrows, const struct writing *writing, const struct event *events,
                            size_t count)
{
    for (const struct event *event = events; event < events + count; event++) {
        if (event->kind != EVENT_LINK || !crosses_edge(&writing->window, event) ||
            event->flags & FLAG_HIDDEN || writing->settings->no_links ||
            !writing->keeps_track(writing->selection, event->track) ||
            !writing->keeps_track(writing->selection, event->link.to))
            continue;
        struct event link = *event;
        link.time -= writing->window.rebase;
        arrow_list_add(&arrows->sorts[ARROWS_ACROSS_EDGE], &link, ARROW_LIMIT);
    }
}

void arrows_free(struct arrows *arrows)
{
    for (size_t sort = 0; sort < ARROW_SORTS; sort++)
        events_free(&arrows->sorts[sort].links);
}
