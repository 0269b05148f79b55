/* Most keys of links are a few digits and underscores. Such a key fits a number, which spares it an
 * attribute. */
#ifndef TOPAJE_SHORT_KEY_H
#define TOPAJE_SHORT_KEY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Four bits a byte, the first byte in the lowest. False if the key does not fit. */
static inline bool short_key_pack(const char *text, size_t length, uint64_t *packed)
{
    static const uint8_t codes[256] = {
        ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ['_'] = 11, ['c'] = 12, ['o'] = 13, ['m'] = 14, ['-'] = 15};
    if (length > 16)
        return false;
    uint64_t bits = 0;
    while (length--) {
        if (!codes[(uint8_t)text[length]])
            return false;
        bits = bits << 4 | codes[(uint8_t)text[length]];
    }
    *packed = bits;
    return true;
}

/* Returns the end of the text. */
static inline char *short_key_unpack(char *at, uint64_t packed)
{
    for (; packed; packed >>= 4)
        *at++ = " 0123456789_com-"[packed & 15];
    return at;
}

#endif
