/* Encodes records. Each function writes at `at` and returns the position after what it wrote.
 * Every file has the time base 0, so that a record's time is the clock's reading as it is. */
#ifndef LIBAKY_RECORD_H
#define LIBAKY_RECORD_H

#include "libaky/rastro.h"

#include <string.h>

enum {
    RECORD_MAX = 1000, /* The most that librastro reads. */
    RECORD_MAX_CODES = RASTRO_HEADER_CODES + RASTRO_MORE_CODES,
};

static inline char *put_i(char *at, uint32_t value)
{
    memcpy(at, &value, sizeof value);
    return at + sizeof value;
}

static inline char *put_l(char *at, uint64_t value)
{
    memcpy(at, &value, sizeof value);
    return at + sizeof value;
}

/* Two w fields. With a value below 65536, also one last w field and its padding. */
static inline char *put_pair(char *at, uint32_t value)
{
    uint16_t halves[] = {(uint16_t)value, (uint16_t)(value >> 16)};
    memcpy(at, halves, sizeof halves);
    return at + sizeof halves;
}

/* `at` must be a multiple of 4 bytes into the record. */
static inline char *put_s(char *at, const char *text, size_t length)
{
    size_t whole_words = length & ~(size_t)3;
    put_i(at + whole_words, 0);
    memcpy(at, text, length);
    return at + whole_words + 4;
}

/* A text of any length, as strings of up to RASTRO_MAX_STRING bytes. */
static inline char *put_text(char *at, const char *text, size_t length)
{
    for (; length > RASTRO_MAX_STRING; text += RASTRO_MAX_STRING, length -= RASTRO_MAX_STRING)
        at = put_s(at, text, RASTRO_MAX_STRING);
    return put_s(at, text, length);
}

/* Appends the codes of what put_text writes. */
static inline uint64_t codes_with_text(uint64_t codes, size_t length)
{
    for (size_t done = RASTRO_MAX_STRING; done < length; done += RASTRO_MAX_STRING)
        codes = codes << 4 | RASTRO_S;
    return codes << 4 | RASTRO_S;
}

/* Starts a record with one of the RASTRO_FIELDS lists. */
static inline char *put_head(char *at, uint32_t type, uint32_t fields, uint64_t time)
{
    return put_l(put_i(at, RASTRO_HEADER(type, fields)), time);
}

/* Starts a record with 1 to RECORD_MAX_CODES fields, whose codes are the hex digits of `codes`. */
static inline char *put_long_head(char *at, uint32_t type, uint64_t codes, uint64_t time)
{
    codes <<= __builtin_clzll(codes) & ~3;
    uint32_t header = RASTRO_HEADER(type, codes >> 48);
    uint32_t more = (uint32_t)(codes >> 20) & 0xFFFFFFF;
    if (!more)
        return put_l(put_i(at, header), time);
    return put_i(put_l(put_i(at, header & ~(uint32_t)RASTRO_LAST), time), RASTRO_MORE_LAST | more);
}

#endif
