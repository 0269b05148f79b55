/* Definitions under the ids that a trace gives them: often small, but possibly sparse and of 64 bits. */
#ifndef TOPAJE_CATALOG_H
#define TOPAJE_CATALOG_H

#include "common/base/map.h"

/* Starts zeroed. Entries never move. */
struct catalog {
    void **entries; /* In the order of their addition. The owner may sort them. */
    size_t count, capacity;

    void **small; /* By id, as far as the number of entries justifies an array. */
    size_t small_capacity;
    struct map large;
    struct arena arena;
};

/* The entry of that id. A new one is `size` zero bytes. */
NEVER_NULL void *catalog_put(struct catalog *catalog, uint64_t id, size_t size);
void *catalog_get_large(const struct catalog *catalog, uint64_t id);
/* Orders `entries` by id. Only if each starts with its id, as a uint64_t. */
void catalog_sort(struct catalog *catalog);
void catalog_free(struct catalog *catalog);

/* NULL if there is no such entry. */
static inline void *catalog_get(const struct catalog *catalog, uint64_t id)
{
    if (LIKELY(id < catalog->small_capacity && catalog->small[id]))
        return catalog->small[id];
    return catalog_get_large(catalog, id);
}

#endif
