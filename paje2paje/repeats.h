/*
 * Most lines push, pop or set a state, and differ from an earlier line in nothing but their time. What such a
 * line has meant is remembered under its text, so that its repeats are neither split nor looked up.
 */
#ifndef TOPAJE_PAJE_REPEATS_H
#define TOPAJE_PAJE_REPEATS_H

#include "common/base/map.h"
#include "paje2paje/words.h"

enum {
    REPEATS = 1 << 15,
    REPEAT_SLOT_BITS = 16,
    REPEAT_ID_BYTES = 3,
    REPEAT_TAIL_BYTES = 32
};

typedef uint64_t two_words __attribute__((vector_size(16)));

/* A line without its time. */
struct timeless {
    two_words tail[2]; /* What follows the time, up to the newline; then zeros. */
    uint64_t head;     /* The id and its blank, the tail's length and the generation. */
};

struct repeat {
    two_words tail[2];
    uint64_t head;
    uint32_t series, track, value;
    uint8_t kind; /* Of its event. */
    bool resets;
};

struct repeats {
    struct repeat *items; /* A ring, filled in order so that a few stay close together. */
    uint16_t *slots;      /* By hash: where in it to look. */
    uint64_t ids;         /* See id_bit(). Looking other lines up would only miss the cache. */
    uint32_t added;
    uint32_t generation; /* Below 2^24. Items of an earlier one mean nothing. */
};

static inline struct repeats repeats_open(void)
{
    return (struct repeats){mem_zeroed(REPEATS, sizeof(struct repeat)),
                            .slots = mem_zeroed(1 << REPEAT_SLOT_BITS, sizeof(uint16_t))};
}

static inline void repeats_close(struct repeats *repeats)
{
    free(repeats->items);
    free(repeats->slots);
}

/* A bit for each byte that is a blank, or else one that neither an id nor a time is likely to hold. */
static inline uint64_t gap_bits(const char *at)
{
    typedef int8_t signed_bytes __attribute__((vector_size(16)));
    return bits_of((sixteen_bytes)((signed_bytes)sixteen_at(at) < '!'));
}

/* From the first two bytes of a line, so that it differs for ids below 64. */
static inline uint64_t id_bit(const char *line)
{
    unsigned first = (uint8_t)line[0] - (unsigned)'0', second = (uint8_t)line[1] - (unsigned)'0';
    return 1ULL << (second < 10 ? first * 10 + second : first) % 64;
}

static inline void repeats_forget(struct repeats *repeats)
{
    repeats->generation = (repeats->generation + 1) % (1 << 24);
    if (!repeats->generation)
        memset(repeats->items, 0, REPEATS * sizeof *repeats->items);
}

/* Returns the start of the next line, or NULL unless the line is short, ends before `end`, and starts with an
 * id and one blank. */
static ALWAYS_INLINE const char *line_without_time(const struct repeats *repeats, const char *at,
                                                   const char *end, struct timeless *line, struct word *time)
{
    static const uint64_t masks[8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    uint64_t blanks = gap_bits(at) | gap_bits(at + 16) << 16 | 3ULL << 32;
    uint64_t newlines = byte_bits(at, '\n') | byte_bits(at + 16, '\n') << 16 | byte_bits(at + 32, '\n') << 32;
    size_t id_end = (unsigned)__builtin_ctzll(blanks),
           time_end = (unsigned)__builtin_ctzll(blanks & (blanks - 1));
    size_t length = (unsigned)__builtin_ctzll(newlines | 1ULL << 63), tail = length - time_end;
    if (UNLIKELY(id_end > REPEAT_ID_BYTES || time_end >= 32 || tail > REPEAT_TAIL_BYTES || !newlines ||
                 at + length >= end))
        return NULL;
    const char *mask = (const char *)masks + REPEAT_TAIL_BYTES - tail;
    line->tail[0] = (two_words)(sixteen_at(at + time_end) & sixteen_at(mask));
    line->tail[1] = (two_words)(sixteen_at(at + time_end + 16) & sixteen_at(mask + 16));
    line->head = first_bytes(eight_at(at), id_end + 1) | (uint64_t)(repeats->generation << 8 | tail) << 32;
    *time = (struct word){at + id_end + 1, time_end - id_end - 1};
    return at + length + 1;
}

static ALWAYS_INLINE uint16_t *repeat_slot(const struct repeats *repeats, const struct timeless *line)
{
    two_words folded = line->tail[0] + line->tail[1] + line->tail[1] + line->tail[1];
    uint64_t hash =
        map_mix(folded[0] ^ 0x9e3779b97f4a7c15U, (folded[1] + (uint32_t)line->head) ^ 0xc2b2ae3d27d4eb4fU);
    return &repeats->slots[hash * 0xd6e8feb86659fd93U >> (64 - REPEAT_SLOT_BITS)];
}

/* Returns the item for the caller to fill. */
static inline struct repeat *repeats_add(struct repeats *repeats, const struct timeless *line)
{
    return &repeats->items[*repeat_slot(repeats, line) = (uint16_t)(repeats->added++ % REPEATS)];
}

static ALWAYS_INLINE bool is_repeat_of(const struct repeat *repeat, const struct timeless *line)
{
    two_words difference = (repeat->tail[0] ^ line->tail[0]) | (repeat->tail[1] ^ line->tail[1]);
    return !(difference[0] | difference[1] | (repeat->head ^ line->head));
}

#endif
