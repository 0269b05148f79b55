/* The four layouts of a record: 24 or 32 bytes, in either byte order. */
#ifndef TOPAJE_TAU_RECORD_H
#define TOPAJE_TAU_RECORD_H

#include <string.h>

#include "tau2paje/edf.h"

struct record_layout {
    uint8_t size;
    bool swapped; /* From this machine's byte order. */
};

struct record {
    int64_t id, parameter, time;
    uint32_t place; /* node << 16 | thread */
};

/* By the first records. The size is 0 if they are no TAU records. */
struct record_layout record_layout_of(const uint8_t *bytes, size_t size, const struct edf *edf);

static inline int64_t record_word(const uint8_t *at, bool swapped)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return (int64_t)(swapped ? __builtin_bswap64(word) : word);
}

static inline struct record record_at(const uint8_t *at, struct record_layout layout)
{
    const uint8_t *tail = at + layout.size - 16;
    uint32_t id;
    uint16_t place[2];
    memcpy(&id, at, sizeof id);
    memcpy(place, at + (layout.size == 24 ? 4 : 8), sizeof place);
    if (layout.swapped) {
        id = __builtin_bswap32(id);
        place[0] = __builtin_bswap16(place[0]);
        place[1] = __builtin_bswap16(place[1]);
    }
    return (struct record){layout.size == 24 ? (int32_t)id : record_word(at, layout.swapped),
                           record_word(tail, layout.swapped), record_word(tail + 8, layout.swapped),
                           (uint32_t)place[0] << 16 | place[1]};
}

#endif
