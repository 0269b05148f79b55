/* Halves of links that wait for their partners, first in, first out on each channel, in bounded memory. */
#ifndef TOPAJE_CHANNELS_H
#define TOPAJE_CHANNELS_H

#include "common/base/map.h"
#include "common/model/event.h"

/* The record that completes a send's request, or that posts a receive. */
struct request_step {
    int64_t time;
    uint32_t track; /* NONE if there was no such record. */
    bool in_new_call;
};

/* One end of a link. */
struct link_end {
    int64_t time;
    uint64_t size, mark;
    uint64_t serial; /* Of a send: how many came before it. Of a receive: its owner's business. */
    struct request_step request;
    uint32_t track, value, tag, attributes;
    uint32_t next;
    uint32_t birth;  /* How many halves of any channel began to wait before it. */
    uint32_t place;  /* One more than that of the half before it in its queue. */
    uint32_t number; /* See struct paired. */
    uint16_t flags;
    bool receives;
    bool
        placeholder; /* Stands for `size` halves that were given up, so that later ones still pair in step. */
};

/* Starts zeroed, apart from the first two fields. */
struct channels {
    size_t limit;           /* Of waiting halves. At the limit, the older half of them is given up. */
    uint32_t longest_queue; /* A queue that grows longer gives up its oldest half. */
    struct map unpaired;    /* How many halves found no partner, by (value, receives). */
    uint64_t given_up;      /* Halves that got no link because they, or their partners, were given up. */

    struct map queues; /* The last half of each, whose `next` is the first. */
    struct link_end *halves;
    size_t used, capacity, waiting;
    uint32_t free_list, births;
};

static inline struct key channel_key(uint32_t value, uint64_t comm, uint32_t from, uint32_t to, uint32_t tag)
{
    return (struct key){comm, (uint64_t)from << 32 | to, (uint64_t)value << 32 | tag};
}

void channels_grow(struct channels *channels);
void channels_give_up_first(struct channels *channels, struct map_slot *queue);
void channels_give_up_old(struct channels *channels);
/* Whether a receive within that span waits for its send. */
bool channels_have_receive(const struct channels *channels, int64_t from, int64_t to);
/* The first waiting half, valid until the next change, or NULL. */
const struct link_end *channels_peek(const struct channels *channels, struct key key);
void channels_count_unpaired(struct channels *channels, const struct link_end *half);
/* Counts all that still waits as unpaired, and releases all but that count. */
void channels_finish(struct channels *channels);

static inline uint32_t channels_new_half(struct channels *channels)
{
    channels->waiting++;
    if (channels->free_list) {
        uint32_t index = channels->free_list - 1;
        channels->free_list = channels->halves[index].next;
        return index;
    }
    if (channels->used == channels->capacity)
        channels_grow(channels);
    return (uint32_t)channels->used++;
}

static inline void channels_free_half(struct channels *channels, uint32_t index)
{
    channels->halves[index].next = channels->free_list;
    channels->free_list = index + 1;
    channels->waiting--;
}

static inline uint32_t channels_first_of(const struct channels *channels, const struct map_slot *queue)
{
    return channels->halves[queue->value].next;
}

static inline void channels_remove_first(struct channels *channels, struct map_slot *queue)
{
    uint32_t first = channels_first_of(channels, queue);
    if (first == queue->value)
        map_erase(&channels->queues, queue);
    else
        channels->halves[queue->value].next = channels->halves[first].next;
    channels_free_half(channels, first);
}

/* The first half in the queue, if it is of the other side; else NULL. A placeholder makes no link. */
static inline const struct link_end *channels_partner(const struct channels *channels,
                                                      const struct map_slot *queue, bool receives)
{
    bool waits = queue->value != MAP_ABSENT && channels->halves[queue->value].receives != receives;
    return waits ? &channels->halves[channels_first_of(channels, queue)] : NULL;
}

/* Takes that partner out. */
static inline void channels_take_partner(struct channels *channels, struct map_slot *queue)
{
    struct link_end *first = &channels->halves[channels_first_of(channels, queue)];
    channels->given_up += first->placeholder ? 2 : 0;
    if (LIKELY(!first->placeholder) || !--first->size)
        channels_remove_first(channels, queue);
}

/* Leaves a half that has no partner waiting. */
static ALWAYS_INLINE void channels_add(struct channels *channels, struct map_slot *queue, struct key key,
                                       struct link_end half)
{
    uint32_t index = channels_new_half(channels);
    half.birth = channels->births++;
    half.next = index;
    if (queue->value != MAP_ABSENT) {
        struct link_end *last = &channels->halves[queue->value];
        half.next = last->next;
        half.place = last->place + 1;
        last->next = index;
    }
    channels->halves[index] = half;
    map_fill(&channels->queues, queue, key, index);
    if (UNLIKELY(half.place - channels->halves[half.next].place >= channels->longest_queue))
        channels_give_up_first(channels, queue);
    if (UNLIKELY(channels->waiting >= channels->limit))
        channels_give_up_old(channels);
}

/* Takes the first half of the other side into `partner`, or else leaves `half` waiting. */
static inline void channels_meet(struct channels *channels, struct key key, const struct link_end *half,
                                 struct link_end *partner)
{
    struct map_slot *queue = map_slot(&channels->queues, key);
    const struct link_end *first = channels_partner(channels, queue, half->receives);
    if (first) {
        *partner = *first;
        channels_take_partner(channels, queue);
    } else {
        channels_add(channels, queue, key, *half);
    }
}

#endif
