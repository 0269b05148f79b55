/* Numbers as text, without printf. Each function may scribble up to 32 bytes past the end it returns. */
#ifndef TOPAJE_DIGITS_H
#define TOPAJE_DIGITS_H

#include <endian.h>
#include <string.h>

#include "common/model/event.h"

enum {
    BILLION = 1000000000,
    HUNDRED_MILLION = 100000000
};

/* A short text that is copied whole, without a loop. */
struct slot {
    char text[15];
    uint8_t length;
};

static inline char *put_slot(char *at, const struct slot *slot)
{
    size_t length = slot->length;
    memcpy(at, slot, sizeof *slot);
    return at + length;
}

/* The eight digits of a number below 10^8, the first in the lowest byte, by dividing all parts of one word at
 * once. */
static inline uint64_t spread_digits(uint32_t number)
{
    uint64_t parts = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t high = (parts * 10486 >> 20) & 0x0000007f0000007fU;
    parts = (parts - high * 100) << 16 | high;
    high = (parts * 103 >> 10) & 0x000f000f000f000fU;
    return (parts - high * 10) << 8 | high;
}

static inline char *put_spread(char *at, uint64_t digits, size_t count)
{
    digits = htole64(digits | 0x3030303030303030U);
    memcpy(at, &digits, sizeof digits);
    return at + count;
}

static inline char *put_small(char *at, uint32_t number)
{
    uint64_t digits = spread_digits(number);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | 1ULL << 56) / 8;
    return put_spread(at, digits >> 8 * zeros, 8 - zeros);
}

char *put_large(char *at, uint64_t number);

static inline char *put_whole(char *at, uint64_t number)
{
    return LIKELY(number < HUNDRED_MILLION) ? put_small(at, (uint32_t)number) : put_large(at, number);
}

/* Nine digits. */
static inline char *put_fraction(char *at, uint32_t nanoseconds)
{
    *at = (char)('0' + nanoseconds / HUNDRED_MILLION);
    return put_spread(at + 1, spread_digits(nanoseconds % HUNDRED_MILLION), 8);
}

/* A time in a unit of so many nanoseconds, which divides a second, with nine decimals. */
static inline char *put_in_unit(char *at, int64_t nanoseconds, int64_t unit)
{
    *at = '-';
    at += nanoseconds < 0;
    uint64_t size = nanoseconds < 0 ? -(uint64_t)nanoseconds : (uint64_t)nanoseconds;
    at = put_whole(at, size / (uint64_t)unit);
    *at = '.';
    return put_fraction(at + 1, (uint32_t)(size % (uint64_t)unit) * (uint32_t)(BILLION / unit));
}

static inline char *put_seconds(char *at, int64_t nanoseconds)
{
    return put_in_unit(at, nanoseconds, BILLION);
}

char *put_odd_number(char *at, struct number number);

/* In a form that reads back as the same value. */
static inline char *put_number(char *at, struct number number)
{
    bool plain = number.form == NUMBER_WHOLE || (number.form == NUMBER_INTEGER && number.integer >= 0);
    return LIKELY(plain) ? put_whole(at, number.whole) : put_odd_number(at, number);
}

#endif
