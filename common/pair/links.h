/* Making a LINK event out of two halves. */
#ifndef TOPAJE_LINKS_H
#define TOPAJE_LINKS_H

#include "common/pair/channels.h"

/* Where the arrows go. */
struct links {
    struct events *out;
    uint64_t started;  /* The next serial number. */
    uint64_t backward; /* Messages that end before they start. */
    int64_t latest;
};

static inline struct half half_of(const struct event *event, bool receives)
{
    return (struct half){.time = event->time,
                         .size = event->size,
                         .mark = event->flags & FLAG_MARK || event->kind >= EVENT_ROOT ? event->request
                                                                                       : event->tag,
                         .track = event->track,
                         .link = event->link,
                         .flags = event->flags & FLAG_SIZE,
                         .receives = receives};
}

static inline void links_add(struct links *links, const struct half *send, uint32_t to, int64_t end)
{
    struct event *link = events_add(links->out, EVENT_LINK, 0, send->track, to);
    link_set_times(link, send->time, end);
    link->link = send->link;
    link->flags = send->flags;
    link->size = send->size;
    link->request = send->mark;
    link->tag = (uint32_t)send->serial;
    link->tag_high = (uint8_t)(send->serial >> 32);
    links->backward += end < send->time && send->link == LINK_PTP;
    links->latest = MAX(links->latest, link->time);
}

#endif
