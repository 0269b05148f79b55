/*
 * Most lines push, pop or set a state, and differ from an earlier line in nothing but their time. What such a
 * line has meant is remembered under a digest of its text, so that its repeats are neither split nor looked
 * up.
 */
#ifndef TOPAJE_PAJE_REPEATS_H
#define TOPAJE_PAJE_REPEATS_H

#include "common/base/map.h"
#include "paje2paje/numbers.h"

enum {
    REPEATS = 1 << 15,
    REPEAT_SLOT_BITS = 16,
    REPEAT_ID_BYTES = 3,
    REPEAT_TAIL_BYTES = 32
};

typedef uint64_t two_words __attribute__((vector_size(16)));

/* A short line that starts with an id and a time. */
struct timed_line {
    int64_t time;
    uint64_t digest; /* Of all else in it. */
    uint32_t start;  /* In the text that was prepared. */
    uint32_t length; /* With the newline. */
};

struct repeat {
    uint64_t digest;
    uint32_t generation;
    uint32_t series, track, value;
    uint8_t kind; /* Of its event. */
    bool resets;
};

struct repeats {
    struct repeat *items; /* A ring, filled in order so that a few stay close together. */
    uint16_t *slots;      /* By hash: where in it to look. */
    uint64_t ids;         /* See id_bit(). Looking other lines up would only miss the cache. */
    uint32_t added;
    uint32_t generation; /* Items of an earlier one mean nothing. */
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
    if (!++repeats->generation)
        memset(repeats->items, 0, REPEATS * sizeof *repeats->items);
}

/* Sets the line's digest and length, and finds its second word. False unless it is short, ends before `end`,
 * and starts with an id and one blank. */
static ALWAYS_INLINE bool digest_line(const char *at, const char *end, struct timed_line *line,
                                      struct word *time)
{
    static const uint64_t masks[8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    uint64_t blanks = gap_bits(at) | gap_bits(at + 16) << 16 | 3ULL << 32;
    uint64_t newlines = byte_bits(at, '\n') | byte_bits(at + 16, '\n') << 16 | byte_bits(at + 32, '\n') << 32;
    size_t id_end = (unsigned)__builtin_ctzll(blanks),
           time_end = (unsigned)__builtin_ctzll(blanks & (blanks - 1));
    size_t length = (unsigned)__builtin_ctzll(newlines | 1ULL << 63), tail = length - time_end;
    if (UNLIKELY(id_end > REPEAT_ID_BYTES || time_end >= 32 || tail > REPEAT_TAIL_BYTES || !newlines ||
                 at + length >= end))
        return false;
    const char *mask = (const char *)masks + REPEAT_TAIL_BYTES - tail;
    two_words first = (two_words)(sixteen_at(at + time_end) & sixteen_at(mask)),
              second = (two_words)(sixteen_at(at + time_end + 16) & sixteen_at(mask + 16));
    uint64_t head = first_bytes(eight_at(at), id_end + 1) | (uint64_t)tail << 32;
    line->digest = map_mix(map_mix(first[0] ^ 0x9e3779b97f4a7c15U, first[1] ^ 0xc2b2ae3d27d4eb4fU) ^ head,
                           map_mix(second[0] ^ 0xd6e8feb86659fd93U, second[1] ^ 0xa0761d6478bd642fU));
    line->length = (uint32_t)length + 1;
    *time = (struct word){at + id_end + 1, time_end - id_end - 1};
    return true;
}

/* The same, and its time. */
static ALWAYS_INLINE bool read_timed_line(const char *at, const char *end, struct whole_part *last,
                                          struct timed_line *line)
{
    struct word time;
    return digest_line(at, end, line, &time) && word_to_time(last, time, &line->time);
}

static ALWAYS_INLINE uint16_t *repeat_slot(const struct repeats *repeats, uint64_t digest)
{
    return &repeats->slots[digest >> (64 - REPEAT_SLOT_BITS)];
}

static inline void repeats_add(struct repeats *repeats, struct repeat repeat)
{
    repeat.generation = repeats->generation;
    repeats->items[*repeat_slot(repeats, repeat.digest) = (uint16_t)(repeats->added++ % REPEATS)] = repeat;
}

/* NULL if no such line is remembered. */
static ALWAYS_INLINE const struct repeat *repeats_find(const struct repeats *repeats, uint64_t digest)
{
    const struct repeat *repeat = &repeats->items[*repeat_slot(repeats, digest)];
    return repeat->digest == digest && repeat->generation == repeats->generation ? repeat : NULL;
}

#endif
