/* The calls that have ended and are not yet settled, in the order of their leaves. */
#ifndef TOPAJE_CALLS_H
#define TOPAJE_CALLS_H

#include "common/analyse/threads.h"

/* Starts zeroed. */
struct calls {
    struct call *ring;
    size_t capacity;
    uint64_t head, tail; /* Positions only grow. */
};

/* Valid until a call is added. */
static inline struct call *calls_at(const struct calls *calls, uint64_t position)
{
    return &calls->ring[position & (calls->capacity - 1)];
}

/* Returns the copy. */
struct call *calls_add(struct calls *calls, const struct call *call);
void calls_remove_first(struct calls *calls);
/* The thread's first call here that holds the time and has one of the traits, or NULL. */
struct call *calls_find(struct calls *calls, struct thread *thread, int64_t time, unsigned traits);

#endif
