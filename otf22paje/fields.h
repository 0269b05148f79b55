/* The fields of one record. Most are packed: a length and that many bytes, or 255 alone for all ones. */
#ifndef TOPAJE_OTF2_FIELDS_H
#define TOPAJE_OTF2_FIELDS_H

#include <endian.h>
#include <stdbool.h>
#include <string.h>

#include "common/base/mem.h"

enum {
    ALL_ONES = 255
};

/* Eight bytes after `end` may be loaded, as in any input. */
struct fields {
    const uint8_t *at, *end;
    bool big_endian;
    bool bad; /* Some field was too wide or went past the end, and gave 0. */
};

/* The types of attributes and of metric values. From TYPE_OF_REFERENCE on, they follow enum subject. */
enum value_type {
    TYPE_UINT8 = 1,
    TYPE_UINT16,
    TYPE_UINT32,
    TYPE_UINT64,
    TYPE_INT8,
    TYPE_INT16,
    TYPE_INT32,
    TYPE_INT64,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_OF_REFERENCE,
};

/* What an id refers to, under the number of its mapping table. */
enum subject {
    SUBJECT_STRING,
    SUBJECT_ATTRIBUTE,
    SUBJECT_LOCATION,
    SUBJECT_REGION,
    SUBJECT_GROUP,
    SUBJECT_METRIC,
    SUBJECT_COMMUNICATOR,
    SUBJECT_PARAMETER,
    SUBJECT_WINDOW,
    SUBJECT_SOURCE_LINE,
    SUBJECT_CONTEXT,
    SUBJECT_INTERRUPT,
    SUBJECT_IO_FILE,
    SUBJECT_IO_HANDLE,
    SUBJECT_LOCATION_GROUP,
    SUBJECTS,
};

/* A number of 0 to 8 bytes. */
static inline uint64_t load_number(const uint8_t *at, unsigned size, bool big_endian)
{
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    if (UNLIKELY(big_endian))
        return size ? be64toh(bytes) >> (64 - 8 * size) : 0;
    return le64toh(bytes) & ~(UINT64_MAX << 4 * size << 4 * size); /* One shift by 64 would be undefined. */
}

static inline size_t fields_left(const struct fields *fields)
{
    return (size_t)(fields->end - fields->at);
}

static inline uint64_t take_fixed(struct fields *fields, unsigned size)
{
    if (UNLIKELY(size > fields_left(fields))) {
        fields->bad = true;
        return 0;
    }
    fields->at += size;
    return load_number(fields->at - size, size, fields->big_endian);
}

static inline uint8_t take_byte(struct fields *fields)
{
    return (uint8_t)take_fixed(fields, 1);
}

/* `width` is that of the field's type: 4 or 8 bytes. */
static inline uint64_t take_packed(struct fields *fields, unsigned width)
{
    unsigned size = take_byte(fields);
    if (LIKELY(size <= width))
        return take_fixed(fields, size);
    fields->bad |= size != ALL_ONES;
    return size == ALL_ONES ? UINT64_MAX >> (64 - 8 * width) : 0;
}

static inline uint32_t take_u32(struct fields *fields)
{
    return (uint32_t)take_packed(fields, 4);
}

static inline uint64_t take_u64(struct fields *fields)
{
    return take_packed(fields, 8);
}

/* It points into the record. */
static inline const char *take_string(struct fields *fields)
{
    const uint8_t *start = fields->at, *end = memchr(start, 0, fields_left(fields));
    fields->bad |= !end;
    fields->at = end ? end + 1 : start;
    return end ? (const char *)start : "";
}

/* The length of a list that the rest of the record can hold. */
static inline uint32_t take_count(struct fields *fields)
{
    uint64_t count = take_u64(fields);
    fields->bad |= count > fields_left(fields);
    return fields->bad ? 0 : (uint32_t)count;
}

#endif
