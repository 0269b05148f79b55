/* The quick parser, for lines of nothing but digits and colons. It leaves any other line to parse_any_line().
 */
#include "paraver2paje/fields.h"
#include "paraver2paje/records.h"

static ALWAYS_INLINE struct cached *cache_slot(struct cached *cache, const uint64_t text[2], bool *hit)
{
    struct cached *slot = &cache[(text[0] * 3 + text[1]) * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS)];
    *hit = !((slot->text[0] ^ text[0]) | (slot->text[1] ^ text[1]));
    return slot;
}

/* Only the threads of the header get into the cache. */
static uint32_t learn_object(struct paraver *paraver, const uint8_t *start, struct cached *slot,
                             const uint64_t text[2])
{
    const char *rest = (const char *)start;
    uint64_t object[3];
    for (int i = 0; i < 3; i++)
        if (*rest++ != ':' || *rest < '0' || !scan_unsigned(&rest, &object[i]))
            return NONE;
    if (!objects_declared(&paraver->objects, object))
        return NONE;
    *slot = (struct cached){{text[0], text[1]}, .track = objects_track(paraver->reading->defs, object)};
    return slot->track;
}

/* APPLICATION:TASK:THREAD is looked up as a text, without reading its numbers. */
static ALWAYS_INLINE uint32_t take_object(struct paraver *paraver, struct fields *fields)
{
    fields->trouble |= fields_next(fields) - 1 >= MAX_DIGITS;
    const uint8_t *start = fields->end;
    fields_next(fields);
    fields_next(fields);
    fields_next(fields);
    uint64_t text[2];
    bool hit;
    load_text(fields, (size_t)(fields->end - start) - 1, text);
    struct cached *slot = cache_slot(paraver->object_texts, text, &hit);
    if (LIKELY(hit))
        return slot->track;
    uint32_t track = fields->trouble ? NONE : learn_object(paraver, start, slot, text);
    fields->trouble |= track == NONE;
    return track;
}

/* Returns the start of the next line, or NULL if this one does not end here. */
static ALWAYS_INLINE const uint8_t *line_after(const struct fields *fields)
{
    const uint8_t *end = fields->end + (*fields->end == '\r');
    return LIKELY(*end == '\n' && !fields->trouble) ? end + 1 : NULL;
}

static ALWAYS_INLINE const uint8_t *parse_state(struct paraver *paraver, struct fields *fields,
                                                uint32_t track, int64_t begin, struct events *out)
{
    int64_t end = (int64_t)fields_number(fields);
    uint64_t state = fields_number(fields);
    const uint8_t *next = line_after(fields);
    if (UNLIKELY(!next || end <= begin))
        return NULL;
    add_state(paraver, track, begin, end, state, out);
    return next;
}

static ALWAYS_INLINE const uint8_t *parse_events(struct paraver *paraver, struct fields *fields,
                                                 uint32_t track, int64_t time, struct events *out)
{
    do {
        uint64_t text[2];
        bool hit;
        load_text(fields, fields_next(fields), text);
        uint64_t value = fields_number(fields);
        /* A value that is followed by junk must define nothing. */
        if (UNLIKELY(fields->trouble || (*fields->end != ':' && !line_after(fields))))
            return NULL;
        struct cached *slot = cache_slot(paraver->type_texts, text, &hit);
        if (UNLIKELY(!hit))
            *slot =
                (struct cached){{text[0], text[1]}, .type = types_find(&paraver->types, text_number(text))};
        add_pair(paraver, track, time, slot->type, value, false, out);
    } while (*fields->end == ':');
    return line_after(fields);
}

static ALWAYS_INLINE const uint8_t *parse_message(struct paraver *paraver, struct fields *fields,
                                                  uint32_t from, int64_t sent, struct events *out)
{
    fields->trouble |= fields_next(fields) - 1 >= MAX_DIGITS;
    uint32_t to = take_object(paraver, fields);
    int64_t posted = (int64_t)fields_number(fields), arrived = (int64_t)fields_number(fields);
    struct event *link = add_message(from, sent, to, posted, arrived, out);
    link->size = fields_number(fields);
    link->request = fields_number(fields);
    return line_after(fields);
}

void parse_plain_lines(struct paraver *paraver, struct events *out, size_t want)
{
    struct input *input = paraver->input;
    const uint8_t *line = input->at, *last = memrchr(line, '\n', (size_t)(input->end - line));
    uint64_t lines = 0;
    for (; last && line < last && out->count < want; lines++) {
        size_t before = out->count;
        uint8_t kind = *line;
        if (UNLIKELY((uint8_t)(kind - '1') > 2))
            break;
        struct fields fields = fields_of(line);
        uint32_t track = take_object(paraver, &fields);
        int64_t time = (int64_t)fields_number(&fields);
        const uint8_t *next = kind == '2'   ? parse_events(paraver, &fields, track, time, out)
                              : kind == '1' ? parse_state(paraver, &fields, track, time, out)
                                            : parse_message(paraver, &fields, track, time, out);
        if (UNLIKELY(!next)) {
            out->count = before;
            break;
        }
        line = next;
    }
    input->at += line - input->at;
    input->line += lines;
}
