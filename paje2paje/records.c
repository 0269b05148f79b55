/* What a line does once it is split. Words are looked up by their codes. */
#include "paje2paje/trace.h"

static const struct flaw_kind flaw_step_back_in_file = {
    .what = "records earlier than one before them of their container and type",
    .advice = "they are sorted by time"};
static const struct flaw_kind flaw_changed_unset = {.what = "variables changed before they are set",
                                                    .advice = "they start from 0"};

static ALWAYS_INLINE bool take_time(struct trace *trace, const struct form *form, int64_t *time)
{
    struct word word = field_of(trace, form, FIELD_TIME);
    return LIKELY(word_to_time(&trace->last_whole, word, time) && billionths_to_ticks(trace, time)) ||
           read_time(trace, word, time);
}

static ALWAYS_INLINE struct series *series_of(struct trace *trace, const struct form *form, int64_t time)
{
    struct key key = {word_code(field_of(trace, form, FIELD_CONTAINER)),
                      word_code(field_of(trace, form, FIELD_TYPE)), 0};
    uint64_t index = map_get(&trace->recent_series, key);
    if (LIKELY(index != MAP_ABSENT && trace->series[index].kind == form->kind))
        return &trace->series[index];
    struct series *series = find_series(trace, form, time);
    if (series)
        map_set(&trace->recent_series, key, (uint64_t)(series - trace->series));
    return series;
}

/* An event's value may be any number, so numbers get no definitions. For them this returns NONE. */
static ALWAYS_INLINE uint32_t value_of(struct trace *trace, const struct form *form,
                                       const struct series *series, struct number *number)
{
    struct word word = field_of(trace, form, FIELD_VALUE);
    uint64_t entry = map_get(&trace->values, (struct key){series->value_scope, word_code(word), 0});
    if (LIKELY(entry != MAP_ABSENT))
        return entry % LIMIT_NAMES;
    return number && word_to_whole(word, &number->whole) ? NONE : add_used_value(trace, series, word);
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
static ALWAYS_INLINE bool admit(struct trace *trace, struct form *form, struct series *series, int64_t time)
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
    return !trace->skimming || first || time < trace->horizon;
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
    struct timed_line line;
    struct word time;
    /* With thousands of containers, too few lines repeat soon enough to pay for the looking. */
    if (trace->repeats.added > REPEATS && trace->repeats.added > trace->input->line / 4) {
        trace->repeats.ids = 0;
        return;
    }
    if (!digest_line(trace->repeatable, (const char *)trace->input->end, &line, &time) ||
        time.text != field_of(trace, form, FIELD_TIME).text ||
        time.length != field_of(trace, form, FIELD_TIME).length || form->positions[FIELD_TIME] != 1)
        return;
    trace->repeats.ids |= id_bit(trace->repeatable);
    repeats_add(&trace->repeats,
                (struct repeat){line.digest, .series = (uint32_t)(series - trace->series), series->track,
                                value, value == NONE ? EVENT_LEAVE : EVENT_ENTER, form->verb == SET_STATE});
}

static ALWAYS_INLINE struct event *take_state(struct trace *trace, struct form *form, struct series *series,
                                              int64_t time, struct events *out)
{
    bool enters = form->verb == PUSH_STATE || form->verb == SET_STATE;
    uint32_t value = enters ? value_of(trace, form, series, NULL) : NONE;
    if (trace->repeatable && !form->extra_count && !series->misplaced && series->latest.time != INT64_MIN &&
        form->verb != RESET_STATE)
        remember_line(trace, form, series, value);
    if (!admit(trace, form, series, time))
        return NULL;
    if (form->verb >= SET_STATE)
        add_record(out, EVENT_RESET, series, time, NONE);
    return form->verb == RESET_STATE
               ? NULL
               : add_record(out, enters ? EVENT_ENTER : EVENT_LEAVE, series, time, value);
}

/* Returns the container's type << 32 | its track, or MAP_ABSENT. */
static ALWAYS_INLINE uint64_t link_end_of(struct trace *trace, struct word word, int64_t time)
{
    struct key key = {word_code(word), 0, 0};
    uint64_t end = map_get(&trace->recent_ends, key);
    if (LIKELY(end != MAP_ABSENT))
        return end;
    uint32_t container = find_container_of_record(trace, word, time);
    if (container == NONE)
        return MAP_ABSENT;
    end = (uint64_t)trace->containers[container].type << 32 | track_for_links(trace, container);
    map_set(&trace->recent_ends, key, end);
    return end;
}

static ALWAYS_INLINE struct event *take_half(struct trace *trace, struct form *form, struct series *series,
                                             int64_t time, struct events *out)
{
    bool ends = form->verb == END_LINK;
    uint64_t end = link_end_of(trace, field_of(trace, form, FIELD_START + ends), time);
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
    if (!admit(trace, form, series, time))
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
                                               int64_t time, struct events *out)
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
        if (!trace->defs->sealed)
            type_at(trace->defs, series->type_id)->accumulates = true;
        if (series->latest.time == INT64_MIN && trace->from_start)
            diagnostics_flaw(trace->reading->diagnostics, &flaw_changed_unset, 1);
    }
    if (!admit(trace, form, series, time))
        return NULL;
    struct event *event =
        add_record(out, form->verb == NEW_EVENT ? EVENT_INSTANT : EVENT_COUNTER, series, time, value);
    event->sample = sample;
    return event;
}

void take_record(struct trace *trace, struct form *form, struct events *out)
{
    int64_t time;
    struct series *series = take_time(trace, form, &time) ? series_of(trace, form, time) : NULL;
    if (UNLIKELY(!series))
        return;
    struct event *event = form->kind == TYPE_STATE  ? take_state(trace, form, series, time, out)
                          : form->kind == TYPE_LINK ? take_half(trace, form, series, time, out)
                                                    : take_sample(trace, form, series, time, out);
    if (event && (form->extra_count || form->verb == START_LINK))
        attach_extras(trace, form, event);
}

void take_definition(struct trace *trace, struct form *form)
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
