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

/* The name must lie in an input, whose padding lets it be read by whole words. */
static inline uint32_t rastro_region_value(struct rastro_regions *regions, struct defs *defs,
                                           const char *name, size_t length)
{
    size_t last = length / 8;
    if (UNLIKELY(last >= RASTRO_REGION_WORDS))
        return defs_value(defs, MAIN_TYPE, name);
    const uint8_t *bytes = (const uint8_t *)name;
    uint64_t tail = le64toh(rastro_load64(bytes + 8 * last)) & ((UINT64_C(1) << length % 8 * 8) - 1);
    uint64_t hash = tail;
    for (size_t n = 0; n < last; n++)
        hash = hash * 31 + rastro_load64(bytes + 8 * n);
    hash = map_mix(hash, 0x9e3779b97f4a7c15U);
    struct rastro_region *slot = &regions->slots[hash % COUNT_OF(regions->slots)];
    bool found = slot->value && slot->words[last] == tail;
    for (size_t n = 0; n < last; n++)
        found &= slot->words[n] == rastro_load64(bytes + 8 * n);
    if (UNLIKELY(!found)) {
        *slot = (struct rastro_region){.value = defs_value(defs, MAIN_TYPE, name) + 1};
        memcpy(slot->words, name, 8 * last);
        slot->words[last] = tail;
    }
    return slot->value - 1;
}

#endif
