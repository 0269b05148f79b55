#include "common/write/perfetto/packets.h"

void packets_open(struct packets *packets, const struct writing *writing)
{
    *packets = (struct packets){writing->output, writing->defs, .with_attributes = !writing->settings->basic,
                                .extras.defs = writing->defs};
    struct buffer *out = &packets->packet;
    size_t start = proto_begin(out, TRACE_PACKET);
    proto_varint(out, PACKET_SEQUENCE, 1);
    proto_varint(out, PACKET_FLAGS, SEQUENCE_STARTS);
    proto_end(out, start);
    output_bytes(packets->output, out->bytes, out->size);
}

void packets_close(struct packets *packets)
{
    extras_free(&packets->extras);
    free(packets->values.written);
    free(packets->link_values.written);
    free(packets->keys.written);
    free(packets->packet.bytes);
    free(packets->fields.bytes);
    free(packets->key_marks);
}

size_t packets_begin(struct packets *packets, enum proto_field field)
{
    packets->packet.size = 0;
    proto_varint(&packets->packet, PACKET_SEQUENCE, 1);
    return proto_begin(&packets->packet, field);
}

void packets_end(struct packets *packets, size_t start)
{
    struct buffer *packet = &packets->packet;
    proto_end(packet, start);
    packets->output->at = put_length_field(output_room(packets->output), TRACE_PACKET, packet->size);
    output_bytes(packets->output, packet->bytes, packet->size);
}

/* True the first time that it is asked of an id. */
static inline bool is_new(struct interned *interned, uint32_t id)
{
    GROW_TO(interned->written, interned->capacity, id);
    bool written = interned->written[id];
    interned->written[id] = true;
    return !written;
}

static void intern(struct packets *packets, enum proto_field table, uint64_t id, const char *text)
{
    size_t data = packets_begin(packets, PACKET_INTERNED), entry = proto_begin(&packets->packet, table);
    proto_varint(&packets->packet, INTERNED_ID, id);
    proto_text(&packets->packet, INTERNED_TEXT, text);
    proto_end(&packets->packet, entry);
    packets_end(packets, data);
}

void packets_intern_value(struct packets *packets, uint32_t value)
{
    if (is_new(&packets->values, value))
        intern(packets, INTERNED_EVENT_NAME, value + 1, value_at(packets->defs, value)->name);
}

/* Keys have the odd ids among the names of annotations, and the values of links the even ones. */
static inline void intern_key(struct packets *packets, uint32_t key)
{
    if (is_new(&packets->keys, key))
        intern(packets, INTERNED_ANNOTATION_NAME, 2 * key + 1, extras_name(&packets->extras, key));
}

static void add_link_name(struct packets *packets, uint32_t value)
{
    if (is_new(&packets->link_values, value))
        intern(packets, INTERNED_ANNOTATION_NAME, 2 * value + 2, value_at(packets->defs, value)->name);
    proto_varint(&packets->fields, ANNOTATION_NAME_ID, 2 * value + 2);
}

/* Of two annotations with one name, Perfetto keeps only the second. */
static void add_second_name(struct packets *packets, const char *name, unsigned earlier)
{
    char *text = mem_printf("%s_%u", name, earlier + 1);
    proto_text(&packets->fields, ANNOTATION_NAME, text);
    free(text);
}

static void add_annotation(struct packets *packets, enum proto_field field, const struct attribute *attribute,
                           bool second)
{
    struct buffer *out = &packets->fields;
    size_t start = proto_begin(out, field);
    intern_key(packets, attribute->key);
    if (second)
        add_second_name(packets, extras_name(&packets->extras, attribute->key), 1);
    else
        proto_varint(out, ANNOTATION_NAME_ID, 2 * attribute->key + 1);
    if (attribute->text)
        proto_bytes(out, ANNOTATION_TEXT, attribute->text, attribute->length);
    else if (attribute->number.form == NUMBER_REAL)
        proto_fixed(out, ANNOTATION_REAL, attribute->number.whole);
    else
        proto_varint(out, attribute->number.form == NUMBER_WHOLE ? ANNOTATION_WHOLE : ANNOTATION_INTEGER,
                     attribute->number.whole);
    proto_end(out, start);
}

/* Marks the keys of the event's list, and no others. */
static void mark_keys(struct packets *packets, const struct event *event)
{
    packets->mark++;
    if (!event->attributes)
        return;
    extras_start(&packets->extras, event, 0);
    for (struct attribute attribute; extras_next(&packets->extras, &attribute);) {
        GROW_TO(packets->key_marks, packets->key_capacity, attribute.key);
        packets->key_marks[attribute.key] = packets->mark;
    }
}

static void add_annotations(struct packets *packets, enum proto_field field, const struct event *event)
{
    extras_start(&packets->extras, event, ~0U);
    for (struct attribute attribute; extras_next(&packets->extras, &attribute);) {
        GROW_TO(packets->key_marks, packets->key_capacity, attribute.key);
        add_annotation(packets, field, &attribute, packets->key_marks[attribute.key] == packets->mark);
        packets->key_marks[attribute.key] = packets->mark;
    }
}

void packets_add_attributes(struct packets *packets, const struct event *event, uint32_t of_enter)
{
    if (!packets->with_attributes)
        return;
    mark_keys(packets, &(struct event){.attributes = of_enter});
    add_annotations(packets, TRACK_EVENT_ANNOTATION, event);
}

static inline char *put_whole_entry(struct packets *packets, char *at, uint32_t key, uint64_t number)
{
    intern_key(packets, key);
    char *entry = put_length_field(at, ANNOTATION_ENTRY, 0);
    at = put_varint_field(put_varint_field(entry, ANNOTATION_NAME_ID, 2 * key + 1), ANNOTATION_WHOLE, number);
    entry[-1] = (char)(at - entry);
    return at;
}

/* What add_annotations() does, faster, for a link that has only its own fields. */
static void add_own_entries(struct packets *packets, const struct event *link)
{
    char *at = buffer_room(&packets->fields, 3 * (size_t)FIELD_ROOM);
    if (link->flags & FLAG_SIZE)
        at = put_whole_entry(packets, at, EXTRA_SIZE, link->link.size);
    if (link->flags & FLAG_TAG)
        at = put_whole_entry(packets, at, EXTRA_TAG, link->link.tag);
    if (link->flags & FLAG_MARK)
        at = put_whole_entry(packets, at, EXTRA_MARK, link->link.mark);
    buffer_end_at(&packets->fields, at);
}

void packets_add_flow_start(struct packets *packets, const struct event *link, unsigned earlier)
{
    proto_fixed(&packets->fields, TRACK_EVENT_FLOW, link->link.serial + 1);
    if (!packets->with_attributes || !(extras_flags(link) || link->attributes))
        return;
    size_t start = proto_begin(&packets->fields, TRACK_EVENT_ANNOTATION);
    if (earlier)
        add_second_name(packets, value_at(packets->defs, link->value)->name, earlier);
    else
        add_link_name(packets, link->value);
    packets->mark++;
    if (link->attributes)
        add_annotations(packets, ANNOTATION_ENTRY, link);
    else
        add_own_entries(packets, link);
    proto_end(&packets->fields, start);
}

void packets_add_flow_end(struct packets *packets, const struct event *link)
{
    proto_fixed(&packets->fields, TRACK_EVENT_FLOW_END, link->link.serial + 1);
}

void packets_write_long_event(struct packets *packets, const struct track_event *event)
{
    struct buffer *packet = &packets->packet;
    packet->size = 0;
    buffer_end_at(packet, put_packet_head(buffer_room(packet, 3 * (size_t)FIELD_ROOM), event));
    size_t start = proto_begin(packet, PACKET_EVENT);
    buffer_end_at(packet, put_event_head(buffer_room(packet, 3 * (size_t)FIELD_ROOM), event));
    buffer_add(packet, event->fields, event->size);
    packets_end(packets, start);
}

void packets_write_gathered(struct packets *packets, struct track_event event)
{
    buffer_room(&packets->fields, SHORT_FIELDS);
    event.fields = packets->fields.bytes;
    event.size = packets->fields.size;
    packets_write_event(packets, &event);
    packets->fields.size = 0;
}
