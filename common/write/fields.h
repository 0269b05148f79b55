/* The fields that the Paje and the CSV writers must agree on. */
#ifndef TOPAJE_FIELDS_H
#define TOPAJE_FIELDS_H

#include "common/model/defs.h"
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
        at = put_whole(put_slot(at, separator), enter->request >> 32);
        *at = '_';
        return put_whole(at + 1, enter->request & UINT32_MAX);
    }
    if (enter->flags & FLAG_SIZE)
        at = put_whole(put_slot(at, separator), enter->size);
    if (enter->flags & FLAG_MARK)
        at = put_whole(put_slot(at, separator), enter->request);
    return at;
}

static inline char *put_link_fields(char *at, const struct event *link, const struct slot *separator)
{
    return put_whole(put_slot(put_whole(put_slot(at, separator), link->size), separator), link->request);
}

/* The text of the next instant. Starts zeroed. */
struct pieces {
    char text[LIMIT_NAME_BYTES + 1];
    size_t length;
};

static inline void pieces_add(struct pieces *pieces, const struct event *piece)
{
    size_t length = MIN(MIN(piece->id, sizeof piece->text), sizeof pieces->text - pieces->length);
    memcpy(pieces->text + pieces->length, piece->text, length);
    pieces->length += length;
}

/* Returns false if there is no text. `name` shares the line, whose length is bounded. */
static inline bool pieces_take(struct pieces *pieces, const char *name, char clean[NAME_BUFFER])
{
    size_t length = pieces->length, room = NAME_BUFFER - MIN(strlen(name), NAME_BUFFER - 1);
    pieces->length = 0;
    return length && name_clean(clean, pieces->text, MIN(length, room));
}

#endif
