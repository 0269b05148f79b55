/* Making a LINK event out of two halves. */
#ifndef TOPAJE_LINKS_H
#define TOPAJE_LINKS_H

#include "common/model/defs.h"
#include "common/pair/channels.h"

/* Starts zeroed, apart from `defs`. */
struct links {
    const struct defs *defs;
    struct events out;
    uint64_t started;         /* The next serial number. */
    uint64_t backward;        /* Messages that end before they start. */
    uint64_t backward_others; /* Links of other kinds that do. */
    uint64_t renamed;         /* Links whose halves differ in value. */
    int64_t latest;
    struct attribute_list lists[2];
};

/* The attributes of a link whose receive has some. */
uint32_t links_join_attributes(struct links *links, uint32_t of_send, uint32_t of_receive);
void links_free(struct links *links);

/* Some tracers know the size of a copy only where it arrives. All else is the send's. */
static ALWAYS_INLINE void links_join(struct links *links, struct event *event, const struct link_end *send,
                                     const struct link_end *receive)
{
    const struct link_end *sized = send->flags & FLAG_SIZE || !(receive->flags & FLAG_SIZE) ? send : receive;
    *event = (struct event){.track = send->track,
                            .value = send->value,
                            .kind = EVENT_LINK,
                            .flags = (send->flags & (FLAG_TAG | FLAG_MARK | FLAG_HIDDEN)) |
                                     (sized->flags & FLAG_SIZE),
                            .attributes = send->attributes,
                            .link = {0, sized->size, send->mark, send->serial, receive->track, send->tag}};
    link_set_times(event, send->time, receive->time);
    links->renamed += send->value != receive->value;
    if (UNLIKELY(receive->attributes))
        event->attributes = links_join_attributes(links, send->attributes, receive->attributes);
}

/* Counts a link that has been added to `out`. */
static inline void links_count(struct links *links, const struct event *event)
{
    if (UNLIKELY(event->link.duration < 0))
        ++*(link_is_message(links->defs, event) ? &links->backward : &links->backward_others);
    links->latest = MAX(links->latest, event->time);
}

static ALWAYS_INLINE void links_add(struct links *links, const struct link_end *send,
                                    const struct link_end *receive)
{
    struct event *event = events_room(&links->out, 1);
    links->out.count++;
    links_join(links, event, send, receive);
    links_count(links, event);
}

#endif
