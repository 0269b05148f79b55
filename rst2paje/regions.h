/* Every region record spells out its name. A map from those bytes to the value spares each record the
 * trimming and the test for an MPI call that defs_value() does. */
#ifndef TOPAJE_RASTRO_REGIONS_H
#define TOPAJE_RASTRO_REGIONS_H

#include <endian.h>

#include "common/model/defs.h"
#include "rst2paje/record.h"

enum {
    RASTRO_REGION_BYTES = 56, /* The most that is loaded of a name. */
};

/* A name that ends within three words is its own key. Returns its length, or SIZE_MAX if it is longer. */
static ALWAYS_INLINE size_t rastro_short_name(const uint8_t *name, struct key *key)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t words[3] = {0};
#pragma GCC unroll 3
    for (size_t n = 0; n < COUNT_OF(words); n++) {
        words[n] = le64toh(rastro_load64(name + 8 * n));
        uint64_t zeros = (words[n] - ones) & ~words[n] & ones << 7; /* The lowest bit is in the first NUL. */
        if (zeros) {
            words[n] &= zeros ^ (zeros - 1);
            *key = (struct key){words[0], words[1], words[2]};
            return 8 * n + (size_t)__builtin_ctzll(zeros) / 8;
        }
    }
    return SIZE_MAX;
}

/* Sets `value` and returns the name's size with its NUL, or returns 0 if it is too long to be loaded. */
static ALWAYS_INLINE size_t rastro_region_value(struct map *regions, struct defs *defs, const uint8_t *name,
                                                uint32_t *value)
{
    const uint64_t long_names = 0x100; /* No short name starts with this word: a byte follows its NUL. */
    struct key key;
    size_t length = rastro_short_name(name, &key);
    if (UNLIKELY(length == SIZE_MAX)) {
        length = strnlen((const char *)name, RASTRO_REGION_BYTES);
        if (length == RASTRO_REGION_BYTES)
            return 0;
        key = key_of_text(long_names, (const char *)name, length);
    }
    uint64_t known = map_get(regions, key);
    if (UNLIKELY(known == MAP_ABSENT)) {
        known = defs_value(defs, MAIN_TYPE, (const char *)name);
        map_set(regions, key, known);
    }
    *value = (uint32_t)known;
    return length + 1;
}

#endif
