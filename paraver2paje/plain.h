/* The parts of a plain line, one of nothing but digits and colons, for the two loops that walk such lines. */
#ifndef TOPAJE_PARAVER_PLAIN_H
#define TOPAJE_PARAVER_PLAIN_H

#include "paraver2paje/fields.h"
#include "paraver2paje/records.h"

/* Of the bytes at hand, or NULL. The lines before it can be walked with no check for the end. */
static inline const uint8_t *last_newline(const struct input *input)
{
    return memrchr(input->at, '\n', (size_t)(input->end - input->at));
}

/* CPU:APPLICATION:TASK:THREAD. False unless it is a thread of the header, spelled as usual. */
static ALWAYS_INLINE bool take_object(struct paraver *paraver, struct fields *fields, uint32_t *track)
{
    struct text text;
    if (!fields_take(fields) || !fields_three(fields, &text))
        return false;
    const struct spelling *slot = spellings_find(&paraver->spellings, text);
    *track = slot->track;
    return LIKELY(slot->text.last != 0);
}

/* Moves to the value, and leaves it for the caller to read. NULL if the pair is not plain. */
static ALWAYS_INLINE struct event_type *take_pair(struct paraver *paraver, struct fields *fields)
{
    if (!fields_take(fields))
        return NULL;
    const struct fields type = *fields;
    uint64_t digits = ~fields_digits(fields); /* Never 0, as a free slot is. */
    struct cached_type *slot = &paraver->cached_types[digits * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS)];
    if (!fields_take(fields))
        return NULL;
    if (UNLIKELY(slot->digits != digits))
        *slot = (struct cached_type){digits, types_find(&paraver->types, fields_value(&type))};
    return slot->type;
}

/* The rest of a message. Returns the start of the next line; or NULL, and what it added must be taken
 * back. */
static ALWAYS_INLINE const uint8_t *parse_message(struct paraver *paraver, struct fields *fields,
                                                  uint32_t from, int64_t sent, struct events *out)
{
    uint32_t to;
    int64_t posted, arrived, size, tag;
    if (!fields_take(fields))
        return NULL;
    fields_recentre(fields);
    if (!take_object(paraver, fields, &to) || !fields_time(fields, &posted) ||
        !fields_time(fields, &arrived) || !fields_time(fields, &size) || !fields_time(fields, &tag))
        return NULL;
    add_message(paraver, (struct message){from, to, sent, posted, arrived, (uint64_t)size, (uint64_t)tag},
                out);
    return fields_next_line(fields);
}

#endif
