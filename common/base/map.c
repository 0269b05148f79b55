#include "common/base/map.h"

#include <endian.h>
#include <string.h>

struct key key_of_text(uint64_t scope, const char *text, size_t length)
{
    uint64_t b = 0x243f6a8885a308d3U ^ length, c = 0x13198a2e03707344U + length;
    for (size_t at = 0; at < length; at += 8) {
        uint64_t word = 0;
        memcpy(&word, text + at, MIN(length - at, 8));
        /* Feistel rounds: each step is a bijection of (b, c), so no word can erase what came before. */
        b ^= le64toh(word);
        c += map_mix(b, 0x9e3779b97f4a7c15U);
        b += map_mix(c, 0xc2b2ae3d27d4eb4fU);
        c += map_mix(b, 0xd6e8feb86659fd93U);
    }
    return (struct key){scope, b, c};
}

void map_grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 256;
    map->slots = mem_resize(NULL, map->capacity, sizeof *map->slots);
    memset(map->slots, 0xff, map->capacity * sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value != MAP_ABSENT)
            *map_probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void map_erase(struct map *map, struct map_slot *slot)
{
    size_t mask = map->capacity - 1, hole = (size_t)(slot - map->slots);
    for (size_t at = (hole + 1) & mask; map->slots[at].value != MAP_ABSENT; at = (at + 1) & mask) {
        if (((at - map_home(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].value = MAP_ABSENT;
    map->count--;
}

uint64_t map_take(struct map *map, struct key key)
{
    if (!map->count)
        return MAP_ABSENT;
    struct map_slot *slot = map_probe(map, key);
    uint64_t value = slot->value;
    if (value != MAP_ABSENT)
        map_erase(map, slot);
    return value;
}

void map_free(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}
