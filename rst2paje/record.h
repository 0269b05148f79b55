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
    const char *text; /* Its field if it has just one, a string; else NULL. Lasts until the next record. */
    size_t text_length;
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

/* Copies what may be more than the record has, which the input's padding allows. */
static inline bool rastro_take_integers(struct input *input, struct rastro_record *record, const uint8_t *at,
                                        uint32_t l_count, uint32_t i_count, uint32_t w_count)
{
    const uint8_t *i = at + (size_t)8 * l_count, *w = i + (size_t)4 * i_count;
    const uint8_t *end = w + (size_t)4 * ((w_count + 1) / 2);
    if (UNLIKELY(end > input->end))
        return false;
    record->l_count = l_count;
    record->i_count = i_count;
    record->w_count = w_count;
    record->l[0] = rastro_load64(at);
    memcpy(record->i, i, sizeof record->i);
    if (w_count)
        memcpy(record->w, w, sizeof record->w);
    input->at += end - input->at;
    return true;
}

static inline bool rastro_take_text(struct input *input, struct rastro_record *record, const uint8_t *at)
{
    const uint8_t *nul = at < input->end ? memchr(at, 0, MIN((size_t)(input->end - at), 1024U)) : NULL;
    if (UNLIKELY(!nul))
        return false;
    record->text = (const char *)at;
    record->text_length = (size_t)(nul - at);
    return rastro_take_integers(input, record, at + (record->text_length / 4 + 1) * 4, 0, 0, 0);
}

/* Decodes the next record if it has one of the shapes that make up an MPI trace; else consumes nothing.
 * Only for a decoder whose rate is RASTRO_NANOSECONDS. */
static inline bool rastro_decode_quickly(const struct rastro_decoder *decoder, struct rastro_record *record)
{
    struct input *input = decoder->input;
    const uint8_t *values = input->at + 12;
    uint32_t header = rastro_load32(input->at), shape = header & ((1 << RASTRO_TYPE_SHIFT) - 1);
    uint64_t offset = rastro_load64(input->at + 4), time = decoder->base + offset;
    if (UNLIKELY((offset | time) >> 62))
        return false;
    record->type = header >> RASTRO_TYPE_SHIFT;
    record->time = (int64_t)time;
    record->text = NULL;
    if (shape == RASTRO_LAST)
        return rastro_take_integers(input, record, values, 0, 0, 0);
    switch (shape) {
    case RASTRO_LAST | RASTRO_FIELDS_S:
        return rastro_take_text(input, record, values);
    case RASTRO_LAST | RASTRO_FIELDS_I:
        return rastro_take_integers(input, record, values, 0, 1, 0);
    case RASTRO_LAST | RASTRO_FIELDS_L:
        return rastro_take_integers(input, record, values, 1, 0, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LI:
        return rastro_take_integers(input, record, values, 1, 1, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LII:
        return rastro_take_integers(input, record, values, 1, 2, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LIIW:
        return rastro_take_integers(input, record, values, 1, 2, 1);
    case RASTRO_LAST | RASTRO_FIELDS_III:
        return rastro_take_integers(input, record, values, 0, 3, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LIII:
        return rastro_take_integers(input, record, values, 1, 3, 0);
    case RASTRO_FIELDS_LIIW: /* A send with a tag and a communicator: three more w fields. */
        return rastro_load32(values) == (RASTRO_MORE_LAST | 0x5550000) &&
               rastro_take_integers(input, record, values + 4, 1, 2, 4);
    default:
        return false;
    }
}

/* The nth pair of w fields, or 0 if the record has none. */
static inline uint32_t rastro_pair(const struct rastro_record *record, uint32_t n)
{
    const uint16_t *pair = record->w + (size_t)2 * n;
    return record->w_count > 2 * n + 1 ? (uint32_t)pair[1] << 16 | pair[0] : 0;
}

#endif
