/* The packets of a Perfetto trace. They all belong to one sequence, so that a name is written only once. */
#ifndef TOPAJE_PERFETTO_PACKETS_H
#define TOPAJE_PERFETTO_PACKETS_H

#include "common/io/output.h"
#include "common/model/writer.h"
#include "common/write/extras.h"
#include "common/write/perfetto/proto.h"

struct interned {
    bool *written;
    size_t capacity;
};

struct packets {
    struct output *output;
    const struct defs *defs;
    bool with_attributes;
    struct interned values, link_values, keys;
    struct extras extras;
    struct buffer packet;
    struct buffer fields; /* Optional fields of a TrackEvent, gathered by whoever is about to write one. */
    uint64_t *key_marks, mark; /* They are equal for a key that the current slice or link already has. */
    size_t key_capacity;
};

void packets_open(struct packets *packets, const struct writing *writing);
void packets_close(struct packets *packets);

/* Starts a packet in `packet`, with a message in that field. The result is for packets_end(). */
size_t packets_begin(struct packets *packets, enum proto_field field);
void packets_end(struct packets *packets, size_t start);

void packets_intern_value(struct packets *packets, uint32_t value);

/* Adds the event's attributes to `fields`. For a LEAVE, `of_enter` is the list that its state began with. */
void packets_add_attributes(struct packets *packets, const struct event *event, uint32_t of_enter);
/* Adds to `fields` the flow that starts with the link, and one annotation that holds its attributes.
 * `earlier` is how many flows start on the same slice, whose annotations need other names. */
void packets_add_flow_start(struct packets *packets, const struct event *link, unsigned earlier);
void packets_add_flow_end(struct packets *packets, const struct event *link);

struct track_event {
    int64_t time;
    enum track_event_type type;
    uint32_t value; /* That names it, or NONE. */
    uint64_t uuid;
    const char *fields;
    size_t size;
};

void packets_write_long_event(struct packets *packets, const struct track_event *event);

static inline char *put_packet_head(char *at, const struct track_event *event)
{
    at = put_long_varint(put_varint(at, PACKET_TIMESTAMP << 3 | WIRE_VARINT), (uint64_t)event->time);
    at = put_varint_field(at, PACKET_SEQUENCE, 1);
    char *flagged = put_varint_field(at, PACKET_FLAGS, SEQUENCE_USES_INTERNED);
    return event->value != NONE || event->size ? flagged : at;
}

static inline char *put_event_head(char *at, const struct track_event *event)
{
    at =
        put_varint_field(put_varint_field(at, TRACK_EVENT_TYPE, event->type), TRACK_EVENT_TRACK, event->uuid);
    return event->value == NONE ? at : put_varint_field(at, TRACK_EVENT_NAME_ID, event->value + 1);
}

enum {
    /* So many bytes of `fields` may be read. With no more, a packet's length takes one byte. */
    SHORT_FIELDS = 48
};

static ALWAYS_INLINE void packets_write_event(struct packets *packets, const struct track_event *event)
{
    uint32_t value = event->value;
    if (value != NONE && UNLIKELY(value >= packets->values.capacity || !packets->values.written[value]))
        packets_intern_value(packets, value);
    if (UNLIKELY(event->size > SHORT_FIELDS)) {
        packets_write_long_event(packets, event);
        return;
    }
    char *packet = put_length_field(output_room(packets->output), TRACE_PACKET, 0);
    char *body = put_length_field(put_packet_head(packet, event), PACKET_EVENT, 0);
    char *end = put_event_head(body, event);
    if (event->size)
        end = (char *)memcpy(end, event->fields, SHORT_FIELDS) + event->size;
    packet[-1] = (char)(end - packet);
    body[-1] = (char)(end - body);
    packets->output->at = end;
}

/* Writes an event with what is in `fields`, and empties those. */
void packets_write_gathered(struct packets *packets, struct track_event event);

#endif
