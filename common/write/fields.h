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

/* The extra field of an instant, as plain text; false if it has none. Its name shares the line, which is
 * bounded. */
static inline bool instant_field(struct plain_names *plain, const struct event *instant,
                                 struct attribute_list *list, char text[NAME_BUFFER])
{
    attribute_store_get(plain->defs->attributes, instant->attributes, list);
    size_t taken = instant->value == NONE ? 0 : strlen(plain_value_name(plain, instant->value));
    for (struct attribute attribute; attribute_list_next(list, &attribute);)
        if (attribute.text && attribute_key_at(plain->defs, attribute.key)->field)
            return name_plain(text, attribute.text,
                              MIN(attribute.length, NAME_BUFFER - MIN(taken, NAME_BUFFER - 1)));
    return false;
}

/* pj_dump loses rows that start at the very end, and reads times as doubles. So the root ends a tick later.
 */
static inline int64_t row_end(const struct container *container)
{
    return container->end + (container->track == NONE ? MAX(container->end >> 50, 1) : 0);
}

#endif
