/* The one hash map: keys of three words, values of one. Starts zeroed. */
#ifndef TOPAJE_MAP_H
#define TOPAJE_MAP_H

#include <stdbool.h>

#include "common/base/mem.h"

#define MAP_ABSENT UINT64_MAX

struct key {
    uint64_t a, b, c;
};

struct map_slot {
    struct key key;
    uint64_t value; /* MAP_ABSENT in a free slot. */
};

struct map {
    struct map_slot *slots;
    size_t capacity, count;
};

/* A 128-bit digest of the text, which stands for it among the keys of the same scope. */
struct key key_of_text(uint64_t scope, const char *text, size_t length);

void map_grow(struct map *map);
/* Frees a slot in use. Other slots may move. */
void map_erase(struct map *map, struct map_slot *slot);
/* Removes the key and returns its value, or MAP_ABSENT. */
uint64_t map_take(struct map *map, struct key key);
void map_free(struct map *map);

static inline uint64_t map_mix(uint64_t a, uint64_t b)
{
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline size_t map_home(const struct map *map, struct key key)
{
    uint64_t sum = key.a * 0x9e3779b97f4a7c15U + key.b * 0xc2b2ae3d27d4eb4fU + key.c * 0x165667b19e3779f9U;
    return map_mix(sum, 0xd6e8feb86659fd93U) & (map->capacity - 1);
}

static inline struct map_slot *map_probe(const struct map *map, struct key key)
{
    for (size_t at = map_home(map, key);; at = (at + 1) & (map->capacity - 1)) {
        struct map_slot *slot = &map->slots[at];
        if (slot->value == MAP_ABSENT ||
            !((slot->key.a ^ key.a) | (slot->key.b ^ key.b) | (slot->key.c ^ key.c)))
            return slot;
    }
}

static inline uint64_t map_get(const struct map *map, struct key key)
{
    return map->count ? map_probe(map, key)->value : MAP_ABSENT;
}

/* For a map whose values are addresses. These return NULL for an absent one. */
static inline void *map_pointer(uint64_t value)
{
    return value == MAP_ABSENT ? NULL : (void *)(uintptr_t)value; /* NOLINT(performance-no-int-to-ptr) */
}

static inline void *map_get_pointer(const struct map *map, struct key key)
{
    return map_pointer(map_get(map, key));
}

/* The key's slot, valid until the map changes. If its value is MAP_ABSENT, map_fill() may claim it. */
static inline struct map_slot *map_slot(struct map *map, struct key key)
{
    if (UNLIKELY(map->count * 2 >= map->capacity))
        map_grow(map);
    return map_probe(map, key);
}

static inline void map_fill(struct map *map, struct map_slot *slot, struct key key, uint64_t value)
{
    map->count += slot->value == MAP_ABSENT;
    *slot = (struct map_slot){key, value};
}

static inline void map_set(struct map *map, struct key key, uint64_t value)
{
    map_fill(map, map_slot(map, key), key, value);
}

#endif
