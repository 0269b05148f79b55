/* Decodes the records of a rastro file, in the current layout or that of 2011. */
#ifndef TOPAJE_RASTRO_RECORD_H
#define TOPAJE_RASTRO_RECORD_H

#include <string.h>

#include "common/io/input.h"
#include "libaky/rastro.h"

enum {
    RASTRO_MAX_FIELDS = 256, /* librastro itself reads no more than 105. */
    RASTRO_MAX_RECORD = 1 << 16,
    RASTRO_NANOSECONDS = 1000000000,
};

/* What a file's records leave for the next ones. */
struct rastro_decoder {
    struct input *input;
    uint64_t base; /* Nanoseconds. */
    uint64_t rate; /* Ticks per second. */
    bool narrow;   /* The layout of 2011: 32-bit times, in microseconds. */
};

/* The first integer fields of each width: all that an MPI record needs. */
struct rastro_record {
    uint32_t type;
    int64_t time; /* Nanoseconds on the writer's clock, from 0 to 2^62. */
    uint32_t l_count, i_count, w_count;
    uint64_t l[4];
    uint32_t i[3];
    uint16_t w[6];
};

/* Every field, in the order of the file. They point into the input, and last until its next record. */
struct rastro_fields {
    uint32_t count;
    uint8_t codes[RASTRO_MAX_FIELDS];
    const uint8_t *values[RASTRO_MAX_FIELDS];
};

/* Finds the layout from the first bytes, which it leaves unread. False if they are not a rastro file's. */
bool rastro_decoder_start(struct rastro_decoder *decoder, struct input *input);

/* Returns false at the end of the file, and after damage, which it reports and marks in input->failed. */
bool rastro_decode(struct rastro_decoder *decoder, struct rastro_record *record,
                   struct rastro_fields *fields);

static inline uint32_t rastro_load32(const uint8_t *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline uint64_t rastro_load64(const uint8_t *at)
{
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

/* Takes the values of a record that has just these fields, and returns their size with the padding.
 * It may load 12 bytes after the l fields, whatever that size. */
static ALWAYS_INLINE size_t rastro_take_integers(struct rastro_record *record, const uint8_t *at,
                                                 uint32_t l_count, uint32_t i_count, uint32_t w_count)
{
    const uint8_t *i = at + (size_t)8 * l_count, *w = i + (size_t)4 * i_count;
    record->l_count = l_count;
    record->i_count = i_count;
    record->w_count = w_count;
    memcpy(record->l, at, MAX(l_count, 1U) * sizeof *record->l);
    record->i[0] = rastro_load32(i);
    record->i[1] = rastro_load32(i + 4);
    record->i[2] = rastro_load32(i + 8);
    memcpy(record->w, w, w_count * sizeof *record->w);
    return (size_t)(w - at) + (size_t)4 * ((w_count + 1) / 2);
}

/* The nth pair of w fields, or 0 if the record has none. */
static inline uint32_t rastro_pair(const struct rastro_record *record, uint32_t n)
{
    const uint16_t *pair = record->w + (size_t)2 * n;
    return record->w_count > 2 * n + 1 ? (uint32_t)pair[1] << 16 | pair[0] : 0;
}

#endif
