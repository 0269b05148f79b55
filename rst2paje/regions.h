/* Every region record spells out its name. A map from those bytes to the value spares each record the
 * trimming and the test for an MPI call that defs_value() does. */
#ifndef TOPAJE_RASTRO_REGIONS_H
#define TOPAJE_RASTRO_REGIONS_H

#include <endian.h>

#include "common/model/defs.h"
#include "rst2paje/record.h"

enum {
    RASTRO_REGION_BYTES = 56, /* The most that is loaded of a name. */
    RASTRO_SPARSE_SLOTS = 1 << 13,
};

/* Loads eight bytes into *word, with zeros after a NUL. Returns how many come before that, or 8. */
static ALWAYS_INLINE size_t rastro_name_word(const uint8_t *name, uint64_t *word)
{
    const uint64_t ones = 0x0101010101010101U, bytes = le64toh(rastro_load64(name));
    uint64_t zeros = (bytes - ones) & ~bytes & ones << 7; /* The lowest bit is in the first NUL. */
    *word = bytes & (zeros ^ (zeros - 1));
    return zeros ? (size_t)__builtin_ctzll(zeros) / 8 : 8;
}

/* A name that ends within three words is its own key. Returns its length, up to that of the key. */
static ALWAYS_INLINE size_t rastro_short_name(const uint8_t *name, struct key *key)
{
    *key = (struct key){0};
    size_t length = rastro_name_word(name, &key->a);
    if (length == 8)
        length += rastro_name_word(name + 8, &key->b);
    if (length == 16)
        length += rastro_name_word(name + 16, &key->c);
    return length;
}

/* Sets `value` and returns the name's size with its NUL, or returns 0 if it is too long to be loaded. */
static ALWAYS_INLINE size_t rastro_region_value(struct map *regions, struct defs *defs, const uint8_t *name,
                                                uint32_t *value)
{
    const uint64_t long_names = 0x100; /* No short name starts with this word: a byte follows its NUL. */
    struct key key;
    size_t length = rastro_short_name(name, &key);
    if (UNLIKELY(length == sizeof key)) {
        length = strnlen((const char *)name, RASTRO_REGION_BYTES);
        if (length == RASTRO_REGION_BYTES)
            return 0;
        key = key_of_text(long_names, (const char *)name, length);
    }
    uint64_t known = map_get(regions, key);
    if (UNLIKELY(known == MAP_ABSENT)) {
        known = defs_value(defs, MAIN_TYPE, (const char *)name);
        map_set(regions, key, known);
        /* Kept sparse while that is cheap, since each collision is a branch that is guessed wrong. */
        while (regions->capacity < MIN(regions->count * 16, (size_t)RASTRO_SPARSE_SLOTS))
            map_grow(regions);
    }
    *value = (uint32_t)known;
    return length + 1;
}

#endif
