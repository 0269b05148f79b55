/* The loop over the lines, and the lines that become events. Words are looked up by their codes. */
#include "paje2paje/trace.h"

enum {
    BATCH_LINES = 4096
};

static const struct flaw_kind flaw_step_back_in_file = {
    .what = "records earlier than one before them of their container and type",
    .advice = "they are sorted by time"};
static const struct flaw_kind flaw_changed_unset = {.what = "variables changed before they are set",
                                                    .advice = "they start from 0"};

static NEVER_INLINE void report_time(struct trace *trace, struct word word)
{
    struct number number;
    if (word_to_number(word, &number))
        input_line_damage(trace->input, "the time %.*s is not within %.0f of 0, which is the limit",
                          WORD_SHOWN(word), (double)FARTHEST_TIME);
    else
        input_line_damage(trace->input, "the time '%.*s' is not a number", WORD_SHOWN(word));
}

static ALWAYS_INLINE bool take_time(struct trace *trace, const struct form *form, int64_t *time)
{
    if (LIKELY(word_to_time(&trace->last_whole, field_of(trace, form, FIELD_TIME), time)))
        return true;
    report_time(trace, field_of(trace, form, FIELD_TIME));
    return false;
}

static ALWAYS_INLINE struct series *series_of(struct trace *trace, const struct form *form)
{
    struct key key = {word_code(field_of(trace, form, FIELD_CONTAINER)),
                      word_code(field_of(trace, form, FIELD_TYPE)), 0};
    uint64_t index = map_get(&trace->recent_series, key);
    if (LIKELY(index != MAP_ABSENT && trace->series[index].kind == form->kind))
        return &trace->series[index];
    struct series *series = find_series(trace, form);
    if (series)
        map_set(&trace->recent_series, key, (uint64_t)(series - trace->series));
    return series;
}

/* An event's value may be any number, so numbers get no definitions. For them this returns NONE. */
static ALWAYS_INLINE uint32_t value_of(struct trace *trace, const struct form *form,
                                       const struct series *series, struct number *number)
{
    struct word word = field_of(trace, form, FIELD_VALUE);
    uint64_t entry = map_get(&trace->values, (struct key){series->type, word_code(word), 0});
    if (LIKELY(entry != MAP_ABSENT))
        return entry % LIMIT_NAMES;
    return number && word_to_whole(word, &number->whole) ? NONE : add_value(trace, series->type, word, word);
}

static NEVER_INLINE bool admit_odd_record(struct trace *trace, struct series *series, struct when when)
{
    struct diagnostics *diagnostics = trace->reading->diagnostics;
    diagnostics_flaw(diagnostics, &flaw_misplaced, series->misplaced);
    if (!is_before(when, series->end)) {
        diagnostics_flaw(diagnostics, &flaw_after_end, 1);
        return false;
    }
    if (when.time >= series->latest.time)
        series->latest = when;
    else if (series->kind != TYPE_LINK)
        diagnostics_flaw(diagnostics, &flaw_step_back_in_file, 1);
    return true;
}

/* Notes a sound record. Returns whether it is to become an event. */
static ALWAYS_INLINE bool admit(struct trace *trace, struct form *form, struct series *series, int64_t time,
                                bool skimming)
{
    struct when when = {time, trace->input->line};
    bool first = series->latest.time == INT64_MIN;
    trace->earliest = MIN(trace->earliest, time);
    trace->latest = MAX(trace->latest, time);
    if (UNLIKELY(time >= series->end.time || series->misplaced ||
                 (form->kind != TYPE_LINK && time < series->latest.time))) {
        if (!admit_odd_record(trace, series, when))
            return false;
    } else if (form->kind != TYPE_LINK || time >= series->latest.time) {
        series->latest = when;
    }
    trace->batch_horizon = MAX(trace->batch_horizon, time);
    return !skimming || first || time < trace->horizon;
}

/* A record may be earlier than its container, whose start it must not move. */
static ALWAYS_INLINE struct event *add_record(struct events *out, enum event_kind kind,
                                              const struct series *series, int64_t time, uint32_t value)
{
    struct event *event = events_add(out, kind, time, series->track, value);
    event->flags = time < series->start ? FLAG_REMOTE : 0;
    return event;
}

static NEVER_INLINE void remember_line(struct trace *trace, const struct form *form,
                                       const struct series *series, uint32_t value)
{
    struct timeless line;
    struct word time;
    if (!line_without_time(&trace->repeats, trace->repeatable, (const char *)trace->input->end, &line,
                           &time) ||
        time.text != field_of(trace, form, FIELD_TIME).text ||
        time.length != field_of(trace, form, FIELD_TIME).length || form->positions[FIELD_TIME] != 1)
        return;
    trace->repeats.ids |= id_bit(trace->repeatable);
    *repeats_add(&trace->repeats, &line) = (struct repeat){{line.tail[0], line.tail[1]},
                                                           line.head,
                                                           (uint32_t)(series - trace->series),
                                                           series->track,
                                                           value,
                                                           value == NONE ? EVENT_LEAVE : EVENT_ENTER,
                                                           form->verb == SET_STATE};
}

static ALWAYS_INLINE struct event *take_state(struct trace *trace, struct form *form, struct series *series,
                                              int64_t time, struct events *out, bool skimming)
{
    bool enters = form->verb == PUSH_STATE || form->verb == SET_STATE;
    uint32_t value = enters ? value_of(trace, form, series, NULL) : NONE;
    if (trace->repeatable && !form->extra_count && !series->misplaced && series->latest.time != INT64_MIN &&
        form->verb != RESET_STATE)
        remember_line(trace, form, series, value);
    if (!admit(trace, form, series, time, skimming))
        return NULL;
    if (form->verb >= SET_STATE)
        add_record(out, EVENT_RESET, series, time, NONE);
    return form->verb == RESET_STATE
               ? NULL
               : add_record(out, enters ? EVENT_ENTER : EVENT_LEAVE, series, time, value);
}

/* Returns the container's type << 32 | its track, or MAP_ABSENT. */
static ALWAYS_INLINE uint64_t link_end_of(struct trace *trace, struct word word)
{
    struct key key = {word_code(word), 0, 0};
    uint64_t end = map_get(&trace->recent_ends, key);
    if (LIKELY(end != MAP_ABSENT))
        return end;
    uint32_t container = find_container(trace, word);
    if (container == NONE)
        return MAP_ABSENT;
    end = (uint64_t)trace->containers[container].type << 32 | track_for_links(trace, container);
    map_set(&trace->recent_ends, key, end);
    return end;
}

static ALWAYS_INLINE struct event *take_half(struct trace *trace, struct form *form, struct series *series,
                                             int64_t time, struct events *out, bool skimming)
{
    bool ends = form->verb == END_LINK;
    uint64_t end = link_end_of(trace, field_of(trace, form, FIELD_START + ends));
    if (UNLIKELY(end == MAP_ABSENT))
        return NULL;
    const struct paje_type *type = &trace->types[series->type];
    if (UNLIKELY(end >> 32 != type->ends[ends]) && !series->misplaced)
        diagnostics_flaw(trace->reading->diagnostics, &flaw_misplaced, 1);
    uint32_t value = value_of(trace, form, series, NULL);
    struct word key = field_of(trace, form, FIELD_KEY);
    bool numbered = !ends && !trace->serials.unfit && !(trace->reading->needs & NEED_VERBATIM);
    if (numbered && line_is_new(trace)) {
        trace->learnt = trace->input->line;
        serials_check(&trace->serials, key, value_at(trace->defs, value)->role == LINK_IS_COLLECTIVE);
    }
    if (!admit(trace, form, series, time, skimming))
        return NULL;
    struct event *half = events_add(out, ends ? EVENT_RECEIVE : EVENT_SEND, time, (uint32_t)end, value);
    half->flags = FLAG_REMOTE; /* Its record is the holder's. */
    half->half.comm = word_code(key) + series->type * 0x9e3779b97f4a7c15U;
    half->half.tag = series->container;
    half->half.peer = NONE;
    if (numbered)
        serial_of_key(key, &half->half.request);
    return half;
}

static ALWAYS_INLINE struct event *take_sample(struct trace *trace, struct form *form, struct series *series,
                                               int64_t time, struct events *out, bool skimming)
{
    struct word word = field_of(trace, form, FIELD_VALUE);
    struct sample sample = {.type = series->type_id,
                            .relative = form->verb == ADD_VARIABLE || form->verb == SUB_VARIABLE};
    uint32_t value = NONE;
    if (form->verb == NEW_EVENT) {
        value = value_of(trace, form, series, &sample.number);
    } else if (UNLIKELY(!word_to_number(word, &sample.number))) {
        input_line_damage(trace->input, "the value '%.*s' is not a number", WORD_SHOWN(word));
        return NULL;
    }
    if (sample.relative) {
        sample.number = number_real(number_as_real(sample.number) * (form->verb == SUB_VARIABLE ? -1 : 1));
        if (!trace->settled)
            type_at(trace->defs, series->type_id)->accumulates = true;
        if (series->latest.time == INT64_MIN && trace->from_start)
            diagnostics_flaw(trace->reading->diagnostics, &flaw_changed_unset, 1);
    }
    if (!admit(trace, form, series, time, skimming))
        return NULL;
    struct event *event =
        add_record(out, form->verb == NEW_EVENT ? EVENT_INSTANT : EVENT_COUNTER, series, time, value);
    event->sample = sample;
    return event;
}

static ALWAYS_INLINE void take_record(struct trace *trace, struct form *form, struct events *out,
                                      bool skimming)
{
    int64_t time;
    struct series *series = take_time(trace, form, &time) ? series_of(trace, form) : NULL;
    if (UNLIKELY(!series))
        return;
    struct event *event = form->kind == TYPE_STATE  ? take_state(trace, form, series, time, out, skimming)
                          : form->kind == TYPE_LINK ? take_half(trace, form, series, time, out, skimming)
                                                    : take_sample(trace, form, series, time, out, skimming);
    if (event && (form->extra_count || form->verb == START_LINK))
        attach_extras(trace, form, event);
}

static NEVER_INLINE void take_definition(struct trace *trace, struct form *form)
{
    int64_t time;
    if (form->verb == DEFINE_TYPE)
        define_type(trace, form);
    else if (form->verb == DEFINE_VALUE)
        define_value(trace, form);
    else if (form->verb == CREATE_CONTAINER && take_time(trace, form, &time))
        create_container(trace, form, time);
    else if (form->verb == DESTROY_CONTAINER && take_time(trace, form, &time))
        destroy_container(trace, form, time);
}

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

static ALWAYS_INLINE void take_line(struct trace *trace, struct events *out, bool skimming)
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
        take_record(trace, form, out, skimming);
    else
        take_definition(trace, form);
}

/* Takes lines, up to the one numbered `last`, for as long as they are repeats and in order. */
static ALWAYS_INLINE void take_repeats(struct trace *trace, struct events *out, uint64_t last, bool skimming)
{
    struct input *input = trace->input;
    const struct repeats repeats = trace->repeats;
    const char *at = (const char *)input->at, *end = (const char *)input->end;
    uint64_t number = input->line;
    int64_t horizon = trace->batch_horizon, time;
    struct event *event = events_room(out, skimming ? 0 : 2 * (last - number));
    for (struct word word; number < last && repeats.ids & id_bit(at); number++) {
        struct timeless line;
        const char *next = line_without_time(&repeats, at, end, &line, &word);
        const struct repeat *repeat = next ? &repeats.items[*repeat_slot(&repeats, &line)] : NULL;
        if (!repeat || !is_repeat_of(repeat, &line) ||
            UNLIKELY(!word_to_time(&trace->last_whole, word, &time)))
            break;
        struct series *series = &trace->series[repeat->series];
        if (UNLIKELY(time < MAX(series->latest.time, series->start) || time >= series->end.time ||
                     (skimming && time < trace->horizon)))
            break;
        series->latest = (struct when){time, number + 1};
        horizon = MAX(horizon, time);
        at = next;
        if (skimming)
            continue;
        if (repeat->resets)
            *event++ = (struct event){time, repeat->track, NONE, .kind = EVENT_RESET};
        *event++ = (struct event){time, repeat->track, repeat->value, .kind = repeat->kind};
    }
    out->count = (size_t)(event - out->items);
    input->at = (uint8_t *)at;
    input->line = number;
    trace->batch_horizon = horizon;
}

static ALWAYS_INLINE bool take_batch(struct trace *trace, struct events *out, size_t want, bool skimming)
{
    const struct diagnostics *diagnostics = trace->reading->diagnostics;
    if (trace->lines_ended)
        return add_lifetimes(trace, out, want);
    for (uint64_t last = trace->input->line + BATCH_LINES; !trace->lines_ended && !diagnostics->refusal;) {
        take_repeats(trace, out, last, skimming);
        if (trace->input->line == last)
            break;
        take_line(trace, out, skimming);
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
