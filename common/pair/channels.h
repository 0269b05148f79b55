/* Halves of links that wait for their partners, first in, first out on each channel, in bounded memory. */
#ifndef TOPAJE_CHANNELS_H
#define TOPAJE_CHANNELS_H

#include "common/base/map.h"
#include "common/model/event.h"

/* One end of a link. */
struct link_end {
    int64_t time;
    uint64_t size, mark;
    uint64_t serial; /* Of a send: how many came before it. Of a receive: its owner's business. */
    uint32_t track, value, tag, attributes;
    uint32_t next, birth;
    uint32_t number; /* See struct paired. */
    uint16_t flags;
    bool receives;
    bool
        placeholder; /* Stands for `size` halves that were given up, so that later ones still pair in step. */
};

/* Starts zeroed, apart from `limit`. */
struct channels {
    size_t limit;        /* Of waiting halves. At the limit, the older half of them is given up. */
    struct map unpaired; /* How many halves found no partner, by (value, receives). */
    uint64_t given_up;

    struct map queues; /* The last half of each, whose `next` is the first. */
    struct link_end *halves;
    size_t used, capacity, waiting;
    uint32_t free_list, births;
};

enum meeting {
    MEETING_WAITS,
    MEETING_PAIRED,
    MEETING_LOST, /* Its partner was given up. */
};

static inline struct key channel_key(uint32_t value, uint64_t comm, uint32_t from, uint32_t to, uint32_t tag)
{
    return (struct key){comm, (uint64_t)from << 32 | to, (uint64_t)value << 32 | tag};
}

/* Takes the first half of the other side into `partner`, or else leaves `half` waiting. */
enum meeting channels_meet(struct channels *channels, struct key key, const struct link_end *half,
                           struct link_end *partner);
/* The first waiting half, valid until the next change, or NULL. */
const struct link_end *channels_peek(const struct channels *channels, struct key key);
void channels_count_unpaired(struct channels *channels, const struct link_end *half);
/* Counts all that still waits as unpaired, and releases all but that count. */
void channels_finish(struct channels *channels);

#endif
