#include "common/base/catalog.h"

enum {
    ALWAYS_SMALL = 4096,
    SLOTS_PER_ENTRY = 4,
    SPARSE_SLOTS = 4096,
};

void *catalog_get_large(const struct catalog *catalog, uint64_t id)
{
    return map_get_pointer(&catalog->large, (struct key){id, 0, 0});
}

void *catalog_put(struct catalog *catalog, uint64_t id, size_t size)
{
    void *entry = catalog_get(catalog, id);
    if (entry)
        return entry;
    entry = arena_zeroed(&catalog->arena, size);
    GROW_TO(catalog->entries, catalog->capacity, catalog->count);
    catalog->entries[catalog->count++] = entry;
    if (id < ALWAYS_SMALL + SLOTS_PER_ENTRY * catalog->count) {
        GROW_TO(catalog->small, catalog->small_capacity, id);
        catalog->small[id] = entry;
    } else {
        map_set(&catalog->large, (struct key){id, 0, 0}, (uintptr_t)entry);
        /* It is kept sparse while that is cheap, since each collision costs a mispredicted branch. */
        while (catalog->large.capacity < MIN(catalog->large.count * 16, (size_t)SPARSE_SLOTS))
            map_grow(&catalog->large);
    }
    return entry;
}

static int compare_ids(const void *left, const void *right)
{
    uint64_t a = **(uint64_t *const *)left, b = **(uint64_t *const *)right;
    return COMPARE(a, b);
}

void catalog_sort(struct catalog *catalog)
{
    if (catalog->count)
        qsort(catalog->entries, catalog->count, sizeof *catalog->entries, compare_ids);
}

void catalog_free(struct catalog *catalog)
{
    free(catalog->entries);
    free(catalog->small);
    map_free(&catalog->large);
    arena_free(&catalog->arena);
    *catalog = (struct catalog){0};
}
