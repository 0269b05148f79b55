/* Memory for many small things of one size that come and go. They never move. */
#ifndef TOPAJE_RECYCLER_H
#define TOPAJE_RECYCLER_H

#include <string.h>

#include "common/base/mem.h"

/* Starts zeroed. arena_free() releases all that it has handed out. */
struct recycler {
    struct arena arena;
    void *spare; /* Each spare thing starts with the address of the next. */
};

/* The caller fills what it gets. */
static inline void *recycler_take(struct recycler *recycler, size_t size)
{
    void *thing = recycler->spare;
    if (!thing)
        return arena_zeroed(&recycler->arena, size);
    memcpy(&recycler->spare, thing, sizeof recycler->spare);
    return thing;
}

static inline void recycler_give_back(struct recycler *recycler, void *thing)
{
    memcpy(thing, &recycler->spare, sizeof recycler->spare);
    recycler->spare = thing;
}

#endif
