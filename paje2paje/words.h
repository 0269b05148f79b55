/* The words of a line. Needs the padding of input.h. */
#ifndef TOPAJE_PAJE_WORDS_H
#define TOPAJE_PAJE_WORDS_H

#include <endian.h>
#include <stdbool.h>
#include <string.h>

#include "common/base/map.h"
#include "common/base/mem.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

enum {
    MAX_WORDS = 256,
    NO_WORD = MAX_WORDS, /* Where a line keeps an empty word, for the fields that it does not have. */
    SHORT_LINE = 64
};

/* Without its quotes, and with no closing NUL. Eight bytes from its end on may be loaded. */
struct word {
    const char *text;
    size_t length;
};

typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));

static inline uint64_t eight_at(const char *at)
{
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return le64toh(bytes);
}

static inline sixteen_bytes sixteen_at(const char *at)
{
    sixteen_bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* A bit for each byte of a comparison's result. */
static inline uint64_t bits_of(sixteen_bytes truths)
{
#ifdef __x86_64__
    return (uint32_t)_mm_movemask_epi8((__m128i)truths); /* NOLINT(portability-simd-intrinsics) */
#else
    const uint64_t lows = 0x0101010101010101U, gather = 0x0102040810204080U;
    const char *bytes = (const char *)&truths;
    return (eight_at(bytes) & lows) * gather >> 56 | (eight_at(bytes + 8) & lows) * gather >> 56 << 8;
#endif
}

static inline uint64_t blank_bits(const char *at)
{
    sixteen_bytes bytes = sixteen_at(at);
    return bits_of((sixteen_bytes)((bytes == ' ') | (bytes - '\t' <= '\r' - '\t')));
}

static inline uint64_t byte_bits(const char *at, uint8_t byte)
{
    return bits_of((sixteen_bytes)(sixteen_at(at) == byte));
}

/* True for both quotes and for #. It is also true for &, which keeps it to one comparison. */
static inline bool may_start_quote_or_comment(char byte)
{
    return (byte | 5) == '\'';
}

/* Splits the line from `at` to `end`, and returns how many words it has, up to MAX_WORDS. */
size_t words_split(struct word *words, const char *at, const char *end);

/*
 * The same in one step, for a line that ends before `end` and within SHORT_LINE bytes, and has no quotes and
 * no comment. Returns the start of the next line, or NULL for any other line.
 */
static ALWAYS_INLINE const char *words_split_short(struct word *words, size_t *count, const char *at,
                                                   const char *end)
{
    uint64_t newlines = byte_bits(at, '\n') | byte_bits(at + 16, '\n') << 16 | byte_bits(at + 32, '\n') << 32;
    uint64_t blanks = blank_bits(at) | blank_bits(at + 16) << 16 | blank_bits(at + 32) << 32;
    if (UNLIKELY(!newlines)) {
        newlines = byte_bits(at + 48, '\n') << 48;
        blanks |= blank_bits(at + 48) << 48;
        if (!newlines)
            return NULL;
    }
    const char *newline = at + __builtin_ctzll(newlines);
    if (UNLIKELY(newline >= end))
        return NULL;
    struct word *word = words;
    for (uint64_t edges = (blanks ^ (blanks << 1 | 1)) & (newlines ^ (newlines - 1)); edges; word++) {
        size_t start = (unsigned)__builtin_ctzll(edges);
        edges &= edges - 1;
        *word = (struct word){at + start, (unsigned)__builtin_ctzll(edges) - start};
        edges &= edges - 1;
        if (UNLIKELY(may_start_quote_or_comment(at[start])))
            return NULL;
    }
    *count = (size_t)(word - words);
    return newline + 1;
}

/* The lowest `count` bytes, for a count of up to nine. */
static inline uint64_t first_bytes(uint64_t bytes, size_t count)
{
    static const uint64_t masks[] = {0,          0xff,         0xffff,         0xffffff,
                                     0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
                                     UINT64_MAX, UINT64_MAX};
    return bytes & masks[count];
}

/* Stands for the word in tables: a short word's very bytes, else a digest. Never 0. */
static inline uint64_t word_code(struct word word)
{
    if (word.length >= 8)
        return key_of_text(0, word.text, word.length).c | 1ULL << 63; /* No short word has that bit. */
    return first_bytes(eight_at(word.text), word.length) | (uint64_t)(word.length + 1) << 56;
}

static inline bool word_is(struct word word, const char *text)
{
    return word.length == strlen(text) && !memcmp(word.text, text, word.length);
}

/* For the caller to free. A NUL becomes byte 1. */
NEVER_NULL char *word_copy(struct word word);

/* The arguments of a "%.*s" that shows the word in a message. */
#define WORD_SHOWN(word) (int)MIN((word).length, 80), (word).text

#endif
