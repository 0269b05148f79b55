/*
 * Walks the fields of a line without looking at its bytes one by one: a vector comparison finds where the
 * fields end, and multiplications read eight digits at once. SSE2 and NEON are part of every x86-64 and
 * AArch64 machine, so nothing is chosen at run time. Needs the padding of input.h.
 */
#ifndef TOPAJE_PARAVER_FIELDS_H
#define TOPAJE_PARAVER_FIELDS_H

#include <endian.h>
#include <stdbool.h>
#include <string.h>

#include "common/base/mem.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__aarch64__) && BYTE_ORDER == LITTLE_ENDIAN
#include <arm_neon.h>
#endif

enum {
    WINDOW_BYTES = 64,
    MAX_DIGITS = 16
};

static inline uint64_t load_word(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* A bit for each of 16 bytes that is no digit. NOLINTBEGIN(portability-simd-intrinsics) */
static ALWAYS_INLINE uint64_t non_digits_16(const uint8_t *at)
{
#if defined(__x86_64__)
    /* Shifted so that the digits are the ten lowest signed bytes. */
    __m128i shifted = _mm_add_epi8(_mm_loadu_si128((const __m128i *)at), _mm_set1_epi8(128 - '0'));
    return (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(shifted, _mm_set1_epi8(-128 + 9)));
#elif defined(__aarch64__) && BYTE_ORDER == LITTLE_ENDIAN
    static const uint8_t weights[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits =
        vandq_u8(vcgtq_u8(vsubq_u8(vld1q_u8(at), vdupq_n_u8('0')), vdupq_n_u8(9)), vld1q_u8(weights));
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
#else
    uint64_t bits = 0;
    for (size_t half = 0; half < 2; half++) {
        uint64_t word = load_word(at + 8 * half) ^ 0x3030303030303030U;
        uint64_t above_nine =
            (((word & 0x7f7f7f7f7f7f7f7fU) + 0x7676767676767676U) | word) & 0x8080808080808080U;
        bits |= (above_nine >> 7) * 0x0102040810204080U >> 56 << 8 * half;
    }
    return bits;
#endif
}

/* From byte `length` on, 16 bytes of this keep the low half of the last `length` of 16 bytes. */
static const uint8_t tail_masks[2 * MAX_DIGITS] = {
    [MAX_DIGITS] = 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15};

#ifndef __x86_64__
static ALWAYS_INLINE uint64_t eight_digits(uint64_t word)
{
    word = word * (10 << 8 | 1) >> 8;
    word = (word & 0x00ff00ff00ff00ffU) * (100 << 16 | 1) >> 16;
    return (word & 0x0000ffff0000ffffU) * (10000ULL << 32 | 1) >> 32;
}
#endif

/* The number in the `length` digits before `end`, from 1 to 16: pairs of digits, then fours, then eights. */
static ALWAYS_INLINE uint64_t number_before(const uint8_t *end, size_t length)
{
#if defined(__x86_64__)
    __m128i digits = _mm_and_si128(_mm_loadu_si128((const __m128i *)(end - 16)),
                                   _mm_loadu_si128((const __m128i *)(tail_masks + length)));
    __m128i weights = _mm_set1_epi16(10 << 8 | 1);
    __asm__("" : "+x"(weights)); /* Or gcc spells one multiplication out as four shifts and additions. */
    __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, weights), 8);
    __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    __m128i eights = _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    uint64_t both = (uint64_t)_mm_cvtsi128_si64(eights);
    return (both & UINT32_MAX) * 100000000 + (both >> 32);
#else
    return eight_digits(load_word(end - 16) & load_word(tail_masks + length)) * 100000000 +
           eight_digits(load_word(end - 8) & load_word(tail_masks + length + 8));
#endif
}
/* NOLINTEND(portability-simd-intrinsics) */

static ALWAYS_INLINE uint64_t non_digits(const uint8_t *at)
{
    return non_digits_16(at) | non_digits_16(at + 16) << 16 | non_digits_16(at + 32) << 32 |
           non_digits_16(at + 48) << 48;
}

struct fields {
    const uint8_t *window;
    uint64_t ends;      /* Those in the window that are still ahead. */
    const uint8_t *end; /* Of the field last taken. */
    size_t length;
};

/* Past the first field, which is one digit. The line must end in a newline. */
static ALWAYS_INLINE struct fields fields_of(const uint8_t *line)
{
    return (struct fields){line, non_digits(line) & ~(uint64_t)3, line + 1, 1};
}

/* Starts the window again where the last field ends. */
static ALWAYS_INLINE void fields_recentre(struct fields *fields)
{
    fields->window = fields->end;
    fields->ends = non_digits(fields->window) & ~(uint64_t)1;
}

/* Moves to the next field. False unless a colon follows the last, and then from 1 to 16 digits. */
static ALWAYS_INLINE bool fields_take(struct fields *fields)
{
    const uint8_t *colon = fields->end;
    if (UNLIKELY(*colon != ':'))
        return false;
    while (UNLIKELY(!fields->ends)) {
        fields->window += WINDOW_BYTES;
        fields->ends = non_digits(fields->window);
    }
    fields->end = fields->window + (unsigned)__builtin_ctzll(fields->ends);
    fields->ends &= fields->ends - 1;
    fields->length = (size_t)(fields->end - colon) - 1;
    return LIKELY(fields->length - 1 < MAX_DIGITS);
}

static ALWAYS_INLINE uint64_t fields_value(const struct fields *fields)
{
    return number_before(fields->end, fields->length);
}

static ALWAYS_INLINE bool fields_time(struct fields *fields, int64_t *time)
{
    if (!fields_take(fields))
        return false;
    *time = (int64_t)fields_value(fields);
    return true;
}

/* Up to 16 bytes, after as many zeros as they are short of that. */
struct text {
    uint64_t first, last;
};

static ALWAYS_INLINE struct text text_before(const uint8_t *end, size_t length)
{
    static const uint64_t masks[4] = {0, 0, UINT64_MAX, UINT64_MAX};
    const uint8_t *mask = (const uint8_t *)masks + length;
    return (struct text){load_word(end - 16) & load_word(mask), load_word(end - 8) & load_word(mask + 8)};
}

/* Takes three fields and what separates them, unchecked. False unless that is up to 16 bytes of the
 * window. */
static ALWAYS_INLINE bool fields_three(struct fields *fields, struct text *text)
{
    const uint8_t *start = fields->end;
    uint64_t ends = fields->ends & (fields->ends - 1);
    ends &= ends - 1;
    if (UNLIKELY(!ends))
        return false;
    fields->end = fields->window + (unsigned)__builtin_ctzll(ends);
    fields->ends = ends & (ends - 1);
    if (UNLIKELY(fields->end - start > MAX_DIGITS))
        return false;
    *text = text_before(fields->end, (size_t)(fields->end - start));
    return true;
}

/* The digits last taken, in four bits each: the same but for leading zeros. */
static ALWAYS_INLINE uint64_t fields_digits(const struct fields *fields)
{
    return (load_word(fields->end - 16) & load_word(tail_masks + fields->length)) << 4 |
           (load_word(fields->end - 8) & load_word(tail_masks + fields->length + 8));
}

/* The start of the next line, or NULL if this one does not end here. */
static ALWAYS_INLINE const uint8_t *fields_next_line(const struct fields *fields)
{
    if (LIKELY(fields->end[0] == '\n'))
        return fields->end + 1;
    return fields->end[0] == '\r' && fields->end[1] == '\n' ? fields->end + 2 : NULL;
}

#endif
