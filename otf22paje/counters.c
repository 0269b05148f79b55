/* Metric records as counters, and parameters as instants. */
#include "otf22paje/stream.h"

static const struct flaw_kind flaw_undefined_metric = {.what = "values of an undefined metric",
                                                       .advice = "they are left out"};

/* The values of one Metric record. */
struct readings {
    unsigned count;
    uint32_t attributes;
    struct number numbers[UINT8_MAX];
};

/* False if the record is undecodable. Its metric has been taken. */
static bool take_readings(struct stream *stream, struct record *record, struct readings *readings)
{
    readings->count = take_byte(&record->fields);
    for (unsigned i = 0; i < readings->count; i++) {
        uint8_t type = take_byte(&record->fields);
        readings->numbers[i].whole = take_u64(&record->fields);
        readings->numbers[i].form = type == TYPE_DOUBLE  ? NUMBER_REAL
                                    : type == TYPE_INT64 ? NUMBER_INTEGER
                                                         : NUMBER_WHOLE;
    }
    readings->attributes = record->fields.bad ? 0 : stream_attributes(stream, record);
    return !record->fields.bad;
}

static bool find_readings(struct stream *stream, struct records *ahead, uint64_t ref, struct readings *next)
{
    records_go_to(ahead, &stream->records);
    for (struct record record; records_next_event(ahead, &record);)
        if (record.kind == KIND_METRIC &&
            local_map(stream->local, SUBJECT_METRIC, take_u32(&record.fields)) == ref)
            return (!record.attributes.at || attributes_are_whole(record.attributes)) &&
                   take_readings(stream, &record, next);
    return false;
}

/*
 * A value that looks back holds from the metric's record before its own, so it is fetched early and the
 * stream stays in order. Each metric has a reading of its own for that, which only ever moves forward.
 */
static void look_ahead(struct stream *stream, uint64_t ref, struct readings *next)
{
    struct diagnostics *diagnostics = stream->archive->diagnostics;
    struct records *ahead = catalog_put(&stream->look_aheads, ref, sizeof *ahead);
    bool open = ahead->input || records_open_again(ahead, &stream->records), muted = diagnostics->muted;
    diagnostics->muted = true; /* The stream reports any damage when it gets there. */
    if (!open || !find_readings(stream, ahead, ref, next))
        next->count = 0;
    diagnostics->muted = muted;
}

static bool is_first_record(struct stream *stream, uint64_t ref)
{
    size_t seen = stream->seen_metrics.count;
    map_set(&stream->seen_metrics, (struct key){ref, 0, 0}, 0);
    return stream->seen_metrics.count > seen;
}

static struct number scaled(const struct metric_member *member, struct number number)
{
    if (LIKELY(!member->exponent))
        return number;
    /* Dividing by 1000 rounds once; multiplying by 0.001 would round twice. */
    double raw = number_as_real(number);
    return number_real(member->exponent < 0 ? raw / member->scale : raw * member->scale);
}

/* Adds the values of those members that look back, or of those that do not. */
static void add_counters(struct stream *stream, const struct metric *metric, const struct readings *readings,
                         int64_t time, uint32_t track, bool looking_back)
{
    for (unsigned i = 0; i < MIN(readings->count, metric->count); i++) {
        const struct metric_member *member = metric->members[i];
        if (!member || member->looks_back != looking_back)
            continue;
        uint32_t type = archive_counter(stream->archive, &stream->counters, track, member);
        events_add_sample(stream->out, EVENT_COUNTER, time, track, type, scaled(member, readings->numbers[i]))
            ->attributes = readings->attributes;
    }
}

static uint32_t counter_track(struct stream *stream, const struct metric *metric)
{
    uint32_t track = metric->track != NONE ? metric->track : stream->memory.track;
    if (track == NONE)
        track = archive_location_track(stream->archive, stream->location);
    return track != NONE ? track : stream_track(stream);
}

static void count_undefined(struct stream *stream, const struct metric *metric, unsigned values)
{
    unsigned defined = 0;
    for (unsigned i = 0; metric && i < MIN(values, metric->count); i++)
        defined += metric->members[i] != NULL;
    if (defined < values)
        diagnostics_flaw(stream_diagnostics(stream), &flaw_undefined_metric, values - defined);
}

bool counter_is_plain(const struct stream *stream, const struct decoded *event)
{
    const struct metric *metric = catalog_get(&stream->archive->metrics, event->values[0]);
    bool plain = event->record.kind == KIND_METRIC && metric && !metric->looks_back;
    for (unsigned i = 0; plain && i < metric->count; i++)
        plain = !metric->members[i] || !metric->members[i]->shares_name;
    return plain;
}

static void on_metric(struct stream *stream, struct decoded *event)
{
    uint64_t ref = event->values[0];
    const struct metric *metric = catalog_get(&stream->archive->metrics, ref);
    struct readings readings;
    if (!take_readings(stream, &event->record, &readings))
        return;
    count_undefined(stream, metric, readings.count);
    uint32_t track = metric ? counter_track(stream, metric) : NONE;
    size_t before = stream->out->count;
    if (metric)
        add_counters(stream, metric, &readings, event->time, track, false);
    if (metric && metric->looks_back) {
        /* The first value has no known start, and so no length. */
        if (is_first_record(stream, ref))
            add_counters(stream, metric, &readings, event->time, track, true);
        look_ahead(stream, ref, &readings);
        add_counters(stream, metric, &readings, event->time, track, true);
        if (stream->out->count == before)
            events_add(stream->out, EVENT_TOUCH, event->time, track, 0);
    }
    if (stream->out->count == before || track != stream->memory.track)
        stream_touch(stream, event);
}

static struct event *add_parameter(struct stream *stream, const struct decoded *event)
{
    uint32_t ref = (uint32_t)event->values[0];
    const struct parameter *parameter = catalog_get(&stream->archive->parameters, ref);
    struct event *instant = stream_add(stream, EVENT_INSTANT, event->time, NONE);
    char *name = archive_name(stream->archive, parameter ? parameter->name_ref : NONE, "parameter", ref);
    instant->sample.type = defs_type(stream->archive->defs, TYPE_INSTANT, name);
    instant->attributes = stream_attributes(stream, &event->record);
    free(name);
    return instant;
}

static void on_string_parameter(struct stream *stream, struct decoded *event)
{
    struct event *instant = add_parameter(stream, event);
    instant->value = defs_value(stream->archive->defs, instant->sample.type,
                                archive_string(stream->archive, (uint32_t)event->values[1]));
}

static void on_signed_parameter(struct stream *stream, struct decoded *event)
{
    add_parameter(stream, event)->sample.number = number_integer((int64_t)event->values[1]);
}

static void on_unsigned_parameter(struct stream *stream, struct decoded *event)
{
    add_parameter(stream, event)->sample.number = number_whole(event->values[1]);
}

const struct event_rule counter_rules[] = {
    {KIND_METRIC, "Metric", "M", on_metric},
    {32, "ParameterString", "PS", on_string_parameter},
    {33, "ParameterInt", "Pq", on_signed_parameter},
    {34, "ParameterUnsignedInt", "Pq", on_unsigned_parameter},
    {0},
};
