/* Halves of arrows that wait for their partners, first in, first out on each channel, in bounded memory. */
#ifndef TOPAJE_CHANNELS_H
#define TOPAJE_CHANNELS_H

#include "common/base/map.h"
#include "common/model/event.h"

struct half {
    int64_t time;
    uint64_t size, mark;
    uint64_t serial; /* Of a send: how many came before it. Of a receive: its owner's business. */
    uint32_t track;
    uint32_t next, birth;
    uint8_t link, flags;
    bool receives;
    bool ghost; /* Stands for `size` halves that were given up, so that later ones still pair in step. */
};

/* Starts zeroed, apart from `limit`. */
struct channels {
    size_t limit;                   /* Of waiting halves. At the limit, the older half of them is given up. */
    uint64_t lonely[LINK_KINDS][2]; /* By `receives`: halves that found no partner. */
    uint64_t given_up;

    struct map queues; /* The last half of each, whose `next` is the first. */
    struct half *halves;
    size_t used, capacity, waiting;
    uint32_t free_list, births;
};

enum meeting {
    MEETING_WAITS,
    MEETING_PAIRED,
    MEETING_LOST, /* Its partner was given up. */
};

static inline struct key channel_key(uint8_t link, uint64_t comm, uint32_t from, uint32_t to, uint32_t tag)
{
    return (struct key){comm, (uint64_t)from << 32 | to, (uint64_t)link << 32 | tag};
}

/* Takes the first half of the other side into `partner`, or else leaves `half` waiting. */
enum meeting channels_meet(struct channels *channels, struct key key, const struct half *half,
                           struct half *partner);
/* The first waiting half, valid until the next change, or NULL. */
const struct half *channels_peek(const struct channels *channels, struct key key);
/* Counts all that still waits as lonely, and releases the memory. */
void channels_finish(struct channels *channels);

#endif
