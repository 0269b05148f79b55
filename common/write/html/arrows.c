#include "common/write/html/arrows.h"

static void add_to(struct arrow_list *list, const struct event *link)
{
    if (++list->count <= ARROW_LIMIT)
        events_copy(&list->links, link);
    else
        list->links.count = 0;
}

void arrows_add(struct arrows *arrows, const struct defs *defs, const struct event *link)
{
    add_to(&arrows->sorts[link_is_message(defs, link) ? ARROWS_OF_MESSAGES : ARROWS_OF_OTHERS], link);
}

static bool crosses_edge(const struct time_window *window, const struct event *link)
{
    int64_t first = MIN(link_start(link), link_end(link)), last = link->time;
    return last > window->from && first < window->to &&
           !(window_has(window, first) && window_has(window, last));
}

static bool keeps_track(const struct writing *writing, uint32_t track)
{
    uint32_t process = track_at(writing->defs, track)->process;
    return process == NONE || settings_keep_rank(writing->settings, process_at(writing->defs, process)->rank);
}

void arrows_add_across_edge(struct arrows *arrows, const struct writing *writing, const struct event *events,
                            size_t count)
{
    for (const struct event *event = events; event < events + count; event++) {
        if (event->kind != EVENT_LINK || !crosses_edge(&writing->window, event) ||
            event->flags & FLAG_HIDDEN || writing->settings->no_links ||
            !keeps_track(writing, event->track) || !keeps_track(writing, event->link.to))
            continue;
        struct event link = *event;
        link.time -= writing->window.rebase;
        add_to(&arrows->sorts[ARROWS_ACROSS_EDGE], &link);
    }
}

void arrows_free(struct arrows *arrows)
{
    for (size_t sort = 0; sort < ARROW_SORTS; sort++)
        events_free(&arrows->sorts[sort].links);
}
