/* A sum of links. Starts zeroed. */
#ifndef TOPAJE_VOLUME_H
#define TOPAJE_VOLUME_H

#include "common/model/event.h"

struct volume {
    __uint128_t bytes;
    uint64_t count;
    uint64_t sized; /* The links whose bytes are known. */
};

static inline struct volume volume_of_link(const struct event *link)
{
    bool sized = link->flags & FLAG_SIZE;
    return (struct volume){sized ? link->link.size : 0, 1, sized};
}

static inline void volume_add(struct volume *sum, struct volume more)
{
    sum->bytes += more.bytes;
    sum->count += more.count;
    sum->sized += more.sized;
}

#endif
