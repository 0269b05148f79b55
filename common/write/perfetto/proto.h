/* Protobuf's encoding, and the fields of perfetto_trace.proto that are written. */
#ifndef TOPAJE_PERFETTO_PROTO_H
#define TOPAJE_PERFETTO_PROTO_H

#include <endian.h>

#include "common/write/buffer.h"

enum proto_field {
    TRACE_PACKET = 1,

    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE = 10,
    PACKET_EVENT = 11,
    PACKET_INTERNED = 12,
    PACKET_FLAGS = 13,
    PACKET_DESCRIPTOR = 60,

    DESCRIPTOR_UUID = 1,
    DESCRIPTOR_NAME = 2,
    DESCRIPTOR_PARENT = 5,
    DESCRIPTOR_COUNTER = 8,
    DESCRIPTOR_CHILD_ORDERING = 11,
    DESCRIPTOR_SIBLING_RANK = 12,
    DESCRIPTOR_SIBLING_MERGE = 15,

    TRACK_EVENT_ANNOTATION = 4,
    TRACK_EVENT_TYPE = 9,
    TRACK_EVENT_NAME_ID = 10,
    TRACK_EVENT_TRACK = 11,
    TRACK_EVENT_NAME = 23,
    TRACK_EVENT_INTEGER = 30,
    TRACK_EVENT_REAL = 44,
    TRACK_EVENT_FLOW = 47,
    TRACK_EVENT_FLOW_END = 48,

    INTERNED_EVENT_NAME = 2,
    INTERNED_ANNOTATION_NAME = 3,
    INTERNED_ID = 1,
    INTERNED_TEXT = 2,

    ANNOTATION_NAME_ID = 1,
    ANNOTATION_WHOLE = 3,
    ANNOTATION_INTEGER = 4,
    ANNOTATION_REAL = 5,
    ANNOTATION_TEXT = 6,
    ANNOTATION_NAME = 10,
    ANNOTATION_ENTRY = 11,
};

enum proto_value {
    SEQUENCE_STARTS = 1,
    SEQUENCE_USES_INTERNED = 2,
    ORDERING_EXPLICIT = 3,
    MERGE_NONE = 2,
};

enum track_event_type {
    SLICE_BEGIN = 1,
    SLICE_END,
    TRACK_INSTANT,
    TRACK_COUNTER,
};

enum {
    WIRE_VARINT = 0,
    WIRE_FIXED = 1,
    WIRE_BYTES = 2,
    FIELD_ROOM = 16, /* For a field's key, and its number or its length. */
    ONE_BYTE = 128,  /* A varint below this takes one byte. */
};

static inline char *put_varint(char *at, uint64_t number)
{
    for (; number >= ONE_BYTE; number >>= 7)
        *at++ = (char)(number | ONE_BYTE);
    *at = (char)number;
    return at + 1;
}

/* The same for a number that takes several bytes, without a loop. It may scribble on 8 bytes. */
static inline char *put_long_varint(char *at, uint64_t number)
{
    if (UNLIKELY(number >> 56))
        return put_varint(at, number);
    unsigned more = (unsigned)(63 - __builtin_clzll(number | 1)) / 7;
    uint64_t bytes = (number & 0xfffffffU) | (number >> 28) << 32;
    bytes = (bytes & 0x00003fff00003fffU) | (bytes & 0x0fffc0000fffc000U) << 2;
    bytes = (bytes & 0x007f007f007f007fU) | (bytes & 0x3f803f803f803f80U) << 1;
    bytes = htole64(bytes | (0x8080808080808080U & ((1ULL << 8 * more) - 1)));
    memcpy(at, &bytes, sizeof bytes);
    return at + more + 1;
}

static inline char *put_varint_field(char *at, enum proto_field field, uint64_t number)
{
    return put_varint(put_varint(at, field << 3 | WIRE_VARINT), number);
}

static inline char *put_fixed_field(char *at, enum proto_field field, uint64_t bits)
{
    bits = htole64(bits);
    return mempcpy(put_varint(at, field << 3 | WIRE_FIXED), &bits, sizeof bits);
}

/* The bytes are to follow. */
static inline char *put_length_field(char *at, enum proto_field field, size_t length)
{
    return put_varint(put_varint(at, field << 3 | WIRE_BYTES), length);
}

static inline void proto_varint(struct buffer *out, enum proto_field field, uint64_t number)
{
    buffer_end_at(out, put_varint_field(buffer_room(out, FIELD_ROOM), field, number));
}

static inline void proto_fixed(struct buffer *out, enum proto_field field, uint64_t bits)
{
    buffer_end_at(out, put_fixed_field(buffer_room(out, FIELD_ROOM), field, bits));
}

static inline void proto_bytes(struct buffer *out, enum proto_field field, const char *bytes, size_t size)
{
    buffer_end_at(out, put_length_field(buffer_room(out, FIELD_ROOM), field, size));
    buffer_add(out, bytes, size);
}

static inline void proto_text(struct buffer *out, enum proto_field field, const char *text)
{
    proto_bytes(out, field, text, strlen(text));
}

/* Starts a message in that field. Returns what proto_end() needs. */
static inline size_t proto_begin(struct buffer *out, enum proto_field field)
{
    buffer_end_at(out, put_length_field(buffer_room(out, FIELD_ROOM), field, 0));
    return out->size;
}

static inline void proto_end(struct buffer *out, size_t start)
{
    size_t length = out->size - start;
    if (UNLIKELY(length >= ONE_BYTE)) {
        char varint[FIELD_ROOM];
        size_t more = (size_t)(put_varint(varint, length) - varint) - 1;
        buffer_room(out, more);
        memmove(out->bytes + start + more, out->bytes + start, length);
        out->size += more;
    }
    put_varint(out->bytes + start - 1, length);
}

#endif
