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

#if defined(__SSE2__)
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

/* A bit for each of 16 bytes that is no digit. */
static inline uint64_t non_digits_16(const uint8_t *at)
{
#if defined(__SSE2__)
    /* Shifted so that the digits are the ten lowest signed bytes. NOLINTNEXTLINE(portability-simd-intrinsics)
     */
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

static inline uint64_t non_digits(const uint8_t *at)
{
    return non_digits_16(at) | non_digits_16(at + 16) << 16 | non_digits_16(at + 32) << 32 |
           non_digits_16(at + 48) << 48;
}

struct fields {
    const uint8_t *window;
    uint64_t ends;      /* Those in the window that are still ahead. */
    const uint8_t *end; /* Of the field last taken. */
    unsigned trouble;   /* Not 0 once some field is empty, too long or not after a colon. */
};

/* Past the first field, which is one digit. The line must end in a newline. */
static inline struct fields fields_of(const uint8_t *line)
{
    return (struct fields){line, non_digits(line) & ~(uint64_t)3, line + 1, 0};
}

/* Moves to the next field, and returns its length. It never moves past a byte that is no colon. */
static inline size_t fields_next(struct fields *fields)
{
    if (UNLIKELY(*fields->end != ':')) {
        fields->trouble = 1;
        return 1;
    }
    while (UNLIKELY(!fields->ends)) {
        fields->window += WINDOW_BYTES;
        fields->ends = non_digits(fields->window);
    }
    const uint8_t *start = fields->end + 1;
    fields->end = fields->window + __builtin_ctzll(fields->ends);
    fields->ends &= fields->ends - 1;
    return (size_t)(fields->end - start);
}

/* The last `length` bytes before `end`, from 1 to 16, as two words that are padded with zeros in front. */
static inline void load_text(struct fields *fields, size_t length, uint64_t text[2])
{
    static const uint8_t masks[2 * MAX_DIGITS] = {
        [MAX_DIGITS] = 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    if (UNLIKELY(length - 1 >= MAX_DIGITS)) {
        fields->trouble = 1;
        length = 1;
    }
    text[0] = load_word(fields->end - 16) & load_word(masks + length);
    text[1] = load_word(fields->end - 8) & load_word(masks + length + 8);
}

static inline uint64_t eight_digits(uint64_t word)
{
    word = (word & 0x0f0f0f0f0f0f0f0fU) * (10 << 8 | 1) >> 8;
    word = (word & 0x00ff00ff00ff00ffU) * (100 << 16 | 1) >> 16;
    return (word & 0x0000ffff0000ffffU) * (10000ULL << 32 | 1) >> 32;
}

static inline uint64_t text_number(const uint64_t text[2])
{
    return eight_digits(text[0]) * 100000000 + eight_digits(text[1]);
}

static inline uint64_t fields_number(struct fields *fields)
{
    uint64_t text[2];
    load_text(fields, fields_next(fields), text);
    return text_number(text);
}

#endif
