/* Every region record spells out its name. This remembers the values of recent short names, since looking
 * one up among the definitions costs more than all the rest of a record's conversion. */
#ifndef TOPAJE_RASTRO_REGIONS_H
#define TOPAJE_RASTRO_REGIONS_H

#include <endian.h>

#include "common/model/defs.h"
#include "rst2paje/record.h"

enum {
    RASTRO_REGION_BITS = 12,
    RASTRO_REGION_WORDS = 7,
};

/* Starts zeroed. */
struct rastro_regions {
    struct rastro_region {
        uint64_t words[RASTRO_REGION_WORDS]; /* The name, then zeros to the end of its last word. */
        uint32_t value;                      /* Plus 1. */
    } slots[1 << RASTRO_REGION_BITS];
};

/* Loads up to RASTRO_REGION_WORDS words. Sets `value` and returns the name's size with its NUL, or returns 0
 * if it does not end within them. */
static ALWAYS_INLINE size_t rastro_region_value(struct rastro_regions *regions, struct defs *defs,
                                                const uint8_t *name, uint32_t *value)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t hash = 0, tail, zeros;
    size_t last = 0;
    for (;; hash = hash * 31 + tail) {
        tail = le64toh(rastro_load64(name + 8 * last));
        zeros = (tail - ones) & ~tail & ones << 7; /* The lowest bit is in the first NUL. */
        if (zeros)
            break;
        if (++last == RASTRO_REGION_WORDS)
            return 0;
    }
    tail &= zeros ^ (zeros - 1);
    struct rastro_region *slot =
        &regions->slots[(hash * 31 + tail) * 0x9e3779b97f4a7c15U >> (64 - RASTRO_REGION_BITS)];
    uint64_t differences = slot->words[last] ^ tail;
    for (size_t n = 0; n < last; n++)
        differences |= slot->words[n] ^ rastro_load64(name + 8 * n);
    if (UNLIKELY(differences || !slot->value)) {
        *slot = (struct rastro_region){.value = defs_value(defs, MAIN_TYPE, (const char *)name) + 1};
        memcpy(slot->words, name, 8 * last);
        slot->words[last] = tail;
    }
    *value = slot->value - 1;
    return 8 * last + (size_t)__builtin_ctzll(zeros) / 8 + 1;
}

#endif
