/* The fields that the Paje and the CSV writers must agree on. */
#ifndef TOPAJE_FIELDS_H
#define TOPAJE_FIELDS_H

#include "common/model/plain_names.h"
#include "common/model/writer.h"
#include "common/write/digits.h"

/* "SENDER_" or "RECEIVER_" of a link's key, which ends in its serial number. */
static inline struct slot key_part(const struct defs *defs, uint32_t track)
{
    char text[64];
    uint32_t process = track_at(defs, track)->process;
    char *end = put_whole(text, process == NONE ? 0 : process_at(defs, process)->rank % 100000000000000U);
    *end++ = '_';
    struct slot slot = {.length = (uint8_t)(end - text)};
    memcpy(slot.text, text, slot.length);
    return slot;
}

/* The extra fields of an ENTER, each after `separator`. */
static inline char *put_state_fields(char *at, const struct event *enter, const struct slot *separator)
{
    if (enter->flags & FLAG_TASK) {
        at = put_whole(put_slot(at, separator), enter->state.task >> 32);
        *at = '_';
        return put_whole(at + 1, enter->state.task & UINT32_MAX);
    }
    if (enter->flags & FLAG_SIZE)
        at = put_whole(put_slot(at, separator), enter->state.size);
    if (enter->flags & FLAG_MARK)
        at = put_whole(put_slot(at, separator), enter->state.mark);
    return at;
}

static inline char *put_link_fields(char *at, const struct event *link, const struct slot *separator)
{
    return put_whole(put_slot(put_whole(put_slot(at, separator), link->link.size), separator),
                     link->link.mark);
}

enum {
    MAX_LINE_WORDS = 20, /* pj_dump aborts on more. */
    LINK_KEY_BYTES = 64
};

/* How many extra fields a line for an event of that kind has room for. */
static inline size_t field_room(enum event_kind kind)
{
    return MAX_LINE_WORDS - (kind == EVENT_LEAVE ? 4 : kind == EVENT_TOUCH ? 6 : kind >= EVENT_SEND ? 7 : 5);
}

static inline bool is_field(const struct defs *defs, uint32_t key)
{
    return key < KEY_LINK_KEY && attribute_key_at(defs, key)->field;
}

/* Those attributes of one record that are fields, as plain texts that fit a line. Starts zeroed. */
struct plain_fields {
    struct attribute_list list;
    const char *texts[MAX_LINE_WORDS];
    size_t count;
    uint64_t digest;    /* See struct field_list. */
    uint64_t shortened; /* How many records so far have had too many fields, or too long ones. */
    char room[2 * NAME_BUFFER + MAX_LINE_WORDS * 8];
};

/* `kind` is as in struct field_list, and tells the half of a link. Other texts take `taken` bytes of the
 * line. Returns the count. */
size_t plain_fields_read(struct plain_fields *fields, const struct defs *defs, uint32_t attributes,
                         enum event_kind kind, size_t taken);
/* Reports what was shortened. */
void plain_fields_close(struct plain_fields *fields, struct writing *writing);

/* Paje has a container 0 that holds all others. A root that a trace declares may be that very container. */
static inline bool is_container_zero(const struct container *container)
{
    return container->parent == NONE && container_is_declared(container) && !strcmp(container->name, "0");
}

/* pj_dump loses rows that start at the very end, and reads times as doubles. So the root ends a tick later.
 */
static inline int64_t padded_end(const struct container *container)
{
    return container->end + (container->track == NONE ? MAX(container->end >> 50, 1) : 0);
}

/* Where the rows of a container, and of its counters, end. A declared container keeps its own time. */
static inline int64_t shown_end(const struct container *container)
{
    return container_is_declared(container) ? container->end : padded_end(container);
}

#endif
