/* Words as numbers. Each function returns false if the word is no such number. */
#ifndef TOPAJE_PAJE_NUMBERS_H
#define TOPAJE_PAJE_NUMBERS_H

#include "common/model/event.h"
#include "paje2paje/words.h"

enum {
    BILLIONTHS = 1000000000 /* In one unit of the file's times. */
};

#define ZERO_DIGITS 0x3030303030303030U
#define FARTHEST_TIME 4000000000 /* In seconds, either way from 0. */

/* Digits as we would print them: no sign, no leading zero. */
bool word_to_whole(struct word word, uint64_t *whole);
/* Any number. Whole numbers keep all their 64 bits. */
bool word_to_number(struct word word, struct number *number);
/* The number times 10^decimals, rounded. As nanoseconds, it must not lie past FARTHEST_TIME. */
bool word_to_any_time(struct word word, int decimals, int64_t *time);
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

/* What comes before the decimals of a time. It seldom changes from one line to the next. */
struct whole_part {
    uint64_t bytes, mask; /* The digits and the point. */
    size_t length;
    int64_t time;
};

#define NO_WHOLE_PART ((struct whole_part){.bytes = 1})

/* False, and no change, unless the word starts with up to seven digits and a point. */
bool word_to_whole_part(struct word word, struct whole_part *part);

/* word_to_any_time() with nine decimals. It needs no loop for a whole part and up to nine decimals. */
static ALWAYS_INLINE bool word_to_time(struct whole_part *last, struct word word, int64_t *time)
{
    bool plain = LIKELY((eight_at(word.text) & last->mask) == last->bytes) || word_to_whole_part(word, last);
    size_t decimals = word.length - last->length;
    if (LIKELY(plain && decimals <= 9)) {
        uint64_t digits = first_bytes(eight_at(word.text + last->length) ^ ZERO_DIGITS, decimals);
        uint64_t ninth = (uint8_t)(word.text[word.length - 1] ^ '0') & -(uint64_t)(decimals == 9);
        *time = last->time + (int64_t)(value_of_digits(digits) * 10 + ninth);
        if (LIKELY(!above_nine(digits) && ninth <= 9))
            return true;
    }
    int64_t any = 0; /* Apart, so that `time` can stay in a register. */
    bool sound = word_to_any_time(word, 9, &any);
    *time = any;
    return sound;
}

#endif
