/* The loop over the lines. A batch is a fixed number of them, so that a skim ends its batches where a reading
 * does. */
#include "paje2paje/trace.h"

enum {
    BATCH_LINES = 4096,
    PREPARED_LINES = INPUT_BLOCK / 16 /* Lines are seldom shorter. */
};

/* NULL for a line of the header, and for one that cannot be used. */
static ALWAYS_INLINE struct form *form_of(struct trace *trace, size_t count)
{
    uint64_t code = word_code(trace->words[0]);
    struct form_slot *slot = &trace->form_slots[(code + (code >> 8) * 10 + (code >> 16) * 100) % FORM_SLOTS];
    if (LIKELY(slot->code == code))
        return slot->form;
    if (trace->words[0].length && trace->words[0].text[0] == '%') {
        take_header_line(trace, count);
        return NULL;
    }
    struct form *form = find_form(trace);
    if (form && form->verb <= NEW_EVENT)
        declare_extras(trace, form);
    if (form)
        *slot = (struct form_slot){code, form};
    return form;
}

/* Splits any line, and returns how many words it has. */
static NEVER_INLINE size_t split_long_line(struct trace *trace)
{
    struct input *input = trace->input;
    const char *line = (const char *)input->at;
    uint8_t *end = input->line ? memchr(line, '\n', (size_t)(input->end - input->at)) : NULL;
    if (end) {
        input->at = end + 1;
        input->line++;
        return words_split(trace->words, line, (const char *)end);
    }
    trace->repeatable = NULL;
    line = input_line(input);
    trace->lines_ended = !line;
    if (line)
        input_check_last_number(input, line);
    return line ? words_split(trace->words, line, line + strlen(line)) : 0;
}

static NEVER_INLINE void take_line(struct trace *trace, struct events *out)
{
    struct input *input = trace->input;
    size_t count;
    trace->repeatable = (const char *)input->at;
    const char *next =
        words_split_short(trace->words, &count, (const char *)input->at, (const char *)input->end);
    if (LIKELY(next && input->line)) {
        input->at = (uint8_t *)next;
        input->line++;
    } else {
        count = split_long_line(trace);
    }
    struct form *form = LIKELY(count) ? form_of(trace, count) : NULL;
    if (UNLIKELY(!form))
        return;
    if (UNLIKELY(count != form->words)) {
        trace->repeatable = NULL;
        if (!mend_word_count(trace, form, count))
            return;
    }
    if (LIKELY(form->verb <= NEW_EVENT))
        take_record(trace, form, out);
    else
        take_definition(trace, form);
    if (UNLIKELY(trace->looked_ahead))
        forget_recent_words(trace);
}

static size_t read_timed_lines(const uint8_t *text, size_t size, void *items)
{
    struct timed_line *lines = items;
    struct whole_part last = NO_WHOLE_PART;
    size_t count = 0;
    for (const char *at = (const char *)text, *end = at + size; at && count < PREPARED_LINES;) {
        lines[count].start = (uint32_t)(at - (const char *)text);
        if (LIKELY(read_timed_line(at, end, &last, &lines[count])))
            at += lines[count++].length;
        else if ((at = memchr(at, '\n', (size_t)(end - at))))
            at++;
    }
    return count;
}

const struct preparer line_preparer = {PREPARED_LINES * sizeof(struct timed_line), read_timed_lines};

/* The line that starts so far into the prepared text, or NULL. */
static ALWAYS_INLINE const struct timed_line *find_prepared(struct prepared *prepared, int64_t start)
{
    const struct timed_line *lines = prepared->items;
    while (prepared->next < prepared->count && lines[prepared->next].start < start)
        prepared->next++;
    return prepared->next < prepared->count && lines[prepared->next].start == start ? &lines[prepared->next++]
                                                                                    : NULL;
}

/* Takes lines, up to the one numbered `last`, for as long as they are repeats and in order. */
static ALWAYS_INLINE void take_repeats(struct trace *trace, struct events *out, uint64_t last, bool skimming)
{
    struct input *input = trace->input;
    const struct repeats repeats = trace->repeats;
    struct prepared prepared = input->prepared;
    const char *at = (const char *)input->at, *end = (const char *)input->end;
    uint64_t number = input->line;
    int64_t horizon = trace->batch_horizon, start = (int64_t)(input_offset(input) - prepared.offset);
    struct event *event = events_room(out, skimming ? 0 : 2 * (last - number));
    for (struct timed_line line; number < last && repeats.ids & id_bit(at); number++) {
        const struct timed_line *ready = find_prepared(&prepared, start);
        if (ready)
            line = *ready;
        else if (!read_timed_line(at, end, &trace->last_whole, &line))
            break;
        const struct repeat *repeat = repeats_find(&repeats, line.digest);
        int64_t time = line.time;
        if (!repeat || !billionths_to_ticks(trace, &time))
            break;
        struct series *series = &trace->series[repeat->series];
        if (UNLIKELY(time < MAX(series->latest.time, series->start) || time >= series->end.time ||
                     (skimming && time < trace->horizon)))
            break;
        series->latest = (struct when){time, number + 1};
        horizon = MAX(horizon, time);
        at += line.length;
        start += line.length;
        if (skimming)
            continue;
        if (repeat->resets)
            *event++ = (struct event){time, repeat->track, NONE, .kind = EVENT_RESET};
        *event++ = (struct event){time, repeat->track, repeat->value, .kind = repeat->kind};
    }
    out->count = (size_t)(event - out->items);
    input->at = (uint8_t *)at;
    input->line = number;
    input->prepared.next = prepared.next;
    trace->batch_horizon = horizon;
}

static ALWAYS_INLINE bool take_batch(struct trace *trace, struct events *out, size_t want, bool skimming)
{
    const struct diagnostics *diagnostics = trace->reading->diagnostics;
    trace->skimming = skimming;
    if (trace->lines_ended)
        return add_lifetimes(trace, out, want);
    if (!trace->billionths_per_tick)
        choose_time_unit(trace);
    for (uint64_t last = trace->input->line + BATCH_LINES; !trace->lines_ended && !diagnostics->refusal;) {
        take_repeats(trace, out, last, skimming);
        if (trace->input->line == last)
            break;
        take_line(trace, out);
    }
    if (skimming && trace->horizon < trace->batch_horizon)
        events_add(out, EVENT_TOUCH, trace->batch_horizon, 0, NONE)->flags = FLAG_REMOTE;
    trace->horizon = trace->batch_horizon;
    trace->latest = MAX(trace->latest, trace->horizon);
    return !diagnostics->refusal;
}

bool read_lines(void *reader, uint32_t stream, struct events *out, size_t want)
{
    (void)stream;
    return take_batch(reader, out, want, false);
}

bool skim_lines(void *reader, uint32_t stream, struct events *out, size_t want)
{
    (void)stream;
    return take_batch(reader, out, want, true);
}
