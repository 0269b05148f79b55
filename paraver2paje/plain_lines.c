/* The quick parser, for plain lines. It leaves any other line to parse_any_line(). */
#include "paraver2paje/plain.h"

/* These return the start of the next line, or NULL if this one is not plain. */
static ALWAYS_INLINE const uint8_t *parse_state(struct paraver *paraver, struct fields *fields,
                                                uint32_t track, int64_t begin, struct events *out)
{
    int64_t end;
    if (!fields_time(fields, &end) || !fields_take(fields) ||
        UNLIKELY(end <= begin || !fields_next_line(fields)))
        return NULL;
    add_state(paraver, track, begin, end, fields_value(fields), out);
    return fields_next_line(fields);
}

static ALWAYS_INLINE const uint8_t *parse_events(struct paraver *paraver, struct fields *fields,
                                                 uint32_t track, int64_t time, struct events *out)
{
    do {
        struct event_type *type = take_pair(paraver, fields);
        if (!type)
            return NULL;
        add_pair(paraver, track, time, type, fields_value(fields), false, out);
    } while (*fields->end == ':');
    return fields_next_line(fields);
}

static ALWAYS_INLINE const uint8_t *parse_line(struct paraver *paraver, const uint8_t *line,
                                               struct events *out)
{
    struct fields fields = fields_of(line);
    uint32_t track;
    int64_t time;
    if (UNLIKELY((uint8_t)(*line - '1') > 2) || !take_object(paraver, &fields, &track) ||
        !fields_time(&fields, &time))
        return NULL;
    return *line == '2'   ? parse_events(paraver, &fields, track, time, out)
           : *line == '1' ? parse_state(paraver, &fields, track, time, out)
                          : parse_message(paraver, &fields, track, time, out);
}

void parse_plain_lines(struct paraver *paraver, struct events *out, size_t want)
{
    struct input *input = paraver->input;
    const uint8_t *line = input->at, *last = last_newline(input);
    uint64_t lines = 0;
    for (size_t before; last && line < last && (before = out->count) < want; lines++) {
        const uint8_t *next = parse_line(paraver, line, out);
        if (UNLIKELY(!next)) {
            out->count = before;
            if (paraver->operations.call.place > before)
                paraver->operations.call.begun = false;
            break;
        }
        line = next;
    }
    input->at += line - input->at;
    input->line += lines;
}
