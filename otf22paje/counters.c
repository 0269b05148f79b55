/* Metrics as counters on the container that they measure, and parameters as instants. */
#include <inttypes.h>

#include "otf22paje/stream.h"

/* No double has a larger exponent, in either base. */
enum {
    LARGEST_EXPONENT = 1100
};

static const struct flaw_kind flaw_undefined_metric = {.what = "values of an undefined metric",
                                                       .advice = "they are left out"};

/* A type under the trace's name, or one made from its id. */
static uint32_t define_type(struct archive *archive, enum type_kind kind, uint32_t name_ref, uint32_t id)
{
    const char *name = archive_string(archive, name_ref);
    char *made = *name ? NULL : mem_printf("%s %" PRIu32, kind == TYPE_COUNTER ? "metric" : "parameter", id);
    uint32_t type = defs_type(archive->defs, kind, made ? made : name);
    free(made);
    return type;
}

static void resolve_member(struct archive *archive, struct metric_member *member)
{
    member->type = define_type(archive, TYPE_COUNTER, member->name_ref, member->id);
    member->exponent = MAX(MIN(member->exponent, LARGEST_EXPONENT), -LARGEST_EXPONENT);
    member->scale = 1;
    for (int64_t i = imaxabs(member->exponent); i; i--)
        member->scale *= member->binary ? 2 : 10;
}

static void resolve_class(struct archive *archive, struct metric *class)
{
    class->track = NONE;
    class->members = arena_zeroed(&archive->arena, class->count * sizeof(struct metric_member *));
    for (unsigned i = 0; i < class->count; i++)
        class->members[i] = catalog_get(&archive->metric_members, class->member_refs[i]);
}

static uint32_t scope_track(struct archive *archive, const struct metric *instance)
{
    switch (instance->scope) {
    case OTF2_SCOPE_LOCATION:
        return archive_location_track(archive, catalog_get(&archive->locations, instance->scope_ref));
    case OTF2_SCOPE_LOCATION_GROUP:
        return archive_group_track(archive, instance->scope_ref);
    case OTF2_SCOPE_SYSTEM_TREE_NODE:
        return archive_node_track(archive, instance->scope_ref);
    default:
        return NONE;
    }
}

static void resolve_instance(struct archive *archive, struct metric *instance)
{
    const struct metric *class = catalog_get(&archive->metrics, instance->class_ref);
    if (class && !class->instance) {
        instance->count = class->count;
        instance->members = class->members;
    }
    instance->track = scope_track(archive, instance);
    struct location *recorder = catalog_get(&archive->locations, instance->recorder_ref);
    if (recorder && instance->track != NONE)
        recorder->measures_others |=
            track_at(archive->defs, instance->track)->process != recorder->owner->process;
}

void archive_resolve_metrics(struct archive *archive)
{
    for (size_t i = 0; i < archive->metric_members.count; i++)
        resolve_member(archive, archive->metric_members.entries[i]);
    for (size_t i = 0; i < archive->metrics.count; i++)
        resolve_class(archive, archive->metrics.entries[i]);
    for (size_t i = 0; i < archive->metrics.count; i++) {
        struct metric *metric = archive->metrics.entries[i];
        if (metric->instance)
            resolve_instance(archive, metric);
    }
}

static struct number number_of(const struct metric_member *member, OTF2_Type type, OTF2_MetricValue value)
{
    struct number number = {.whole = value.unsigned_int};
    number.form = type == OTF2_TYPE_DOUBLE  ? NUMBER_REAL
                  : type == OTF2_TYPE_INT64 ? NUMBER_INTEGER
                                            : NUMBER_WHOLE;
    if (LIKELY(!member->exponent))
        return number;
    /* Dividing by 1000 rounds once; multiplying by 0.001 would round twice. */
    double raw = number_as_real(number);
    return number_real(member->exponent < 0 ? raw / member->scale : raw * member->scale);
}

static uint32_t counter_track(struct stream *stream, const struct metric *metric)
{
    uint32_t track = metric->track;
    if (track == NONE)
        track = archive_location_track(stream->archive, stream->location);
    return track != NONE ? track : stream_track(stream);
}

static OTF2_CallbackCode on_metric(RECORD, OTF2_MetricRef ref, uint8_t count, const OTF2_Type *types,
                                   const OTF2_MetricValue *values)
{
    struct stream *stream = user;
    const struct metric *metric = catalog_get(&stream->archive->metrics, ref);
    uint32_t track = metric ? counter_track(stream, metric) : NONE;
    unsigned drawn = 0;
    for (unsigned i = 0; metric && i < MIN(count, metric->count); i++) {
        const struct metric_member *member = metric->members[i];
        if (!member)
            continue;
        events_add_sample(stream->out, EVENT_COUNTER, (int64_t)time, track, member->type,
                          number_of(member, types[i], values[i]));
        drawn++;
    }
    if (drawn < count)
        diagnostics_flaw(stream->archive->diagnostics, &flaw_undefined_metric, count - drawn);
    return drawn && track == stream->location->track ? OTF2_CALLBACK_SUCCESS : stream_touch(stream, time);
}

static struct event *add_parameter(struct stream *stream, OTF2_TimeStamp time, OTF2_ParameterRef ref)
{
    const struct parameter *parameter = catalog_get(&stream->archive->parameters, ref);
    struct event *instant = stream_add(stream, EVENT_INSTANT, time, NONE);
    instant->sample.type =
        define_type(stream->archive, TYPE_INSTANT, parameter ? parameter->name_ref : NONE, ref);
    return instant;
}

static OTF2_CallbackCode on_string_parameter(RECORD, OTF2_ParameterRef ref, OTF2_StringRef text)
{
    struct stream *stream = user;
    struct event *instant = add_parameter(stream, time, ref);
    instant->value =
        defs_value(stream->archive->defs, instant->sample.type, archive_string(stream->archive, text));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_signed_parameter(RECORD, OTF2_ParameterRef ref, int64_t value)
{
    add_parameter(user, time, ref)->sample.number = number_integer(value);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_unsigned_parameter(RECORD, OTF2_ParameterRef ref, uint64_t value)
{
    add_parameter(user, time, ref)->sample.number = number_whole(value);
    return OTF2_CALLBACK_SUCCESS;
}

void counters_register(OTF2_EvtReaderCallbacks *table)
{
    OTF2_EvtReaderCallbacks_SetMetricCallback(table, on_metric);
    OTF2_EvtReaderCallbacks_SetParameterStringCallback(table, on_string_parameter);
    OTF2_EvtReaderCallbacks_SetParameterIntCallback(table, on_signed_parameter);
    OTF2_EvtReaderCallbacks_SetParameterUnsignedIntCallback(table, on_unsigned_parameter);
}
