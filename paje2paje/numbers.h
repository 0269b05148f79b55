/* Words as numbers. Each function returns false if the word is no such number. */
#ifndef TOPAJE_PAJE_NUMBERS_H
#define TOPAJE_PAJE_NUMBERS_H

#include "common/model/event.h"
#include "paje2paje/words.h"

enum {
    TICKS_PER_UNIT = 1000000000
};

#define FARTHEST_TIME 4000000000 /* In the file's unit, either way from 0. */

/* Digits as we would print them: no sign, no leading zero. */
bool word_to_whole(struct word word, uint64_t *whole);
/* Any number. Whole numbers keep all their 64 bits. */
bool word_to_number(struct word word, struct number *number);
/* To the nearest tick. A time past FARTHEST_TIME is none. */
bool word_to_any_time(struct word word, int64_t *time);
/* "R G B", each from 0 to 1. Returns NONE for anything else. */
uint32_t word_to_colour(struct word word);

/* Eight digits, the first in the lowest byte, each as its value. */
static inline uint64_t value_of_digits(uint64_t digits)
{
    const uint64_t fourths = 0x000000ff000000ffU;
    uint64_t pairs = digits * 10 + (digits >> 8);
    return ((pairs & fourths) * (100 + (1000000ULL << 32)) +
            (pairs >> 16 & fourths) * (1 + (10000ULL << 32))) >>
           32;
}

/* Has the top bit of the first byte that is above nine. Later bits mean nothing. */
static inline uint64_t above_nine(uint64_t digits)
{
    return ((digits + 0x7676767676767676U) | digits) & 0x8080808080808080U;
}

/* word_to_any_time(), with no loop for up to seven digits, a point, and up to nine more. */
static ALWAYS_INLINE bool word_to_time(struct word word, int64_t *time)
{
    const uint64_t zeros = 0x3030303030303030U;
    uint64_t head = eight_at(word.text) ^ zeros;
    size_t point = (unsigned)__builtin_ctzll(above_nine(head) | 1ULL << 63) / 8;
    size_t decimals = word.length - point - 1;
    if (UNLIKELY(!point || word.text[point] != '.' || decimals > 9))
        return word_to_any_time(word, time);
    uint64_t tail = first_bytes(eight_at(word.text + point + 1) ^ zeros, MIN(decimals, 8));
    uint64_t ninth = (uint8_t)(word.text[word.length - 1] ^ '0') & -(uint64_t)(decimals == 9);
    if (UNLIKELY(above_nine(tail) || ninth > 9))
        return word_to_any_time(word, time);
    *time = (int64_t)(value_of_digits(head << (64 - 8 * point)) * TICKS_PER_UNIT +
                      value_of_digits(tail) * 10 + ninth);
    return true;
}

#endif
