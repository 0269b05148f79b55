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

static ALWAYS_INLINE struct cached *cache_slot(struct cached *cache, uint64_t text)
{
    return &cache[text * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS)];
}

bool learn_object(struct paraver *paraver, const uint8_t *start, struct cached *slot, uint64_t text);

/* After the CPU, APPLICATION:TASK:THREAD is looked up as a text, without reading its numbers. */
static ALWAYS_INLINE bool take_object(struct paraver *paraver, struct fields *fields, uint32_t *track)
{
    if (!fields_take(fields, 1) || !fields_take(fields, 3))
        return false;
    uint64_t text = fields_text(fields);
    struct cached *slot = cache_slot(paraver->object_texts, text);
    if (UNLIKELY(slot->text != text) && !learn_object(paraver, fields->end - fields->length, slot, text))
        return false;
    *track = slot->track;
    return true;
}

/* Moves to the value, and leaves it for the caller to read. NULL if the pair is not plain. */
static ALWAYS_INLINE struct event_type *take_pair(struct paraver *paraver, struct fields *fields)
{
    if (!fields_take(fields, 1))
        return NULL;
    const struct fields type = *fields;
    uint64_t text = fields_text(fields);
    struct cached *slot = cache_slot(paraver->type_texts, text);
    if (!fields_take(fields, 1))
        return NULL;
    if (UNLIKELY(slot->text != text || !slot->type))
        *slot = (struct cached){text, .type = types_find(&paraver->types, fields_value(&type))};
    return slot->type;
}

#endif
