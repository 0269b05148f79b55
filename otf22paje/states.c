/* Regions on the timeline; samples, flushes and gaps in the measurement on tracks beside it. */
#include "otf22paje/stream.h"

/* Also ends the walk where damaged contexts form a cycle. */
enum {
    SAMPLE_DEPTH = 1024
};

static const struct flaw_kind flaw_undefined_context = {.what = "records of an undefined calling context",
                                                        .advice = "they are left out"};

static OTF2_CallbackCode on_enter(RECORD, OTF2_RegionRef region)
{
    struct stream *stream = user;
    stream_add(stream, EVENT_ENTER, time, archive_region(stream->archive, region)->value);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_leave(RECORD, OTF2_RegionRef region)
{
    struct stream *stream = user;
    stream_add(stream, EVENT_LEAVE, time, archive_region(stream->archive, region)->value);
    return OTF2_CALLBACK_SUCCESS;
}

static uint32_t side_track(struct stream *stream, const char *type)
{
    struct defs *defs = stream->archive->defs;
    return defs_side_track(defs, stream_track(stream), defs_type(defs, TYPE_STATE, type));
}

static uint32_t side_value(struct stream *stream, uint32_t track, const char *name)
{
    struct defs *defs = stream->archive->defs;
    return defs_value(defs, track_at(defs, track)->type, name);
}

static void end_frames(struct stream *stream, int64_t time, size_t kept)
{
    for (; stream->shown.count > kept; stream->shown.count--)
        events_add(stream->out, EVENT_LEAVE, time, stream->sample_track, NONE);
}

static void push_frame(struct frames *frames, uint32_t value)
{
    GROW_TO(frames->values, frames->capacity, frames->count);
    frames->values[frames->count++] = value;
}

static const struct context *find_context(struct stream *stream, OTF2_TimeStamp time,
                                          OTF2_CallingContextRef ref)
{
    const struct context *context = catalog_get(&stream->archive->contexts, ref);
    if (!context) {
        diagnostics_flaw(stream->archive->diagnostics, &flaw_undefined_context, 1);
        stream_touch(stream, time);
    }
    return context;
}

static void unwind(struct stream *stream, const struct context *context)
{
    struct archive *archive = stream->archive;
    uint32_t type = track_at(archive->defs, stream->sample_track)->type;
    stream->sampled.count = 0;
    while (context && stream->sampled.count < SAMPLE_DEPTH) {
        struct region *region = archive_region(archive, context->region_ref);
        if (region->sample_value == NONE)
            region->sample_value = archive_region_value(archive, region, type);
        push_frame(&stream->sampled, region->sample_value);
        context = catalog_get(&archive->contexts, context->parent_ref);
    }
}

/* Contexts differ by source line, so the frames that go on from the last sample are found by region. */
static OTF2_CallbackCode on_sample(RECORD, OTF2_CallingContextRef ref, uint32_t distance UNUSED,
                                   OTF2_InterruptGeneratorRef generator UNUSED)
{
    struct stream *stream = user;
    const struct context *context = find_context(stream, time, ref);
    if (!context)
        return OTF2_CALLBACK_SUCCESS;
    if (!stream->shown.count)
        stream->sample_track = side_track(stream, "SAMPLE");
    unwind(stream, context);
    struct frames *shown = &stream->shown, *sampled = &stream->sampled;
    size_t kept = 0;
    for (;
         kept < shown->count && sampled->count && shown->values[kept] == sampled->values[sampled->count - 1];
         kept++)
        sampled->count--;
    end_frames(stream, (int64_t)time, kept);
    while (sampled->count) {
        uint32_t value = sampled->values[--sampled->count];
        push_frame(shown, value);
        events_add(stream->out, EVENT_ENTER, (int64_t)time, stream->sample_track, value);
    }
    return stream_touch(stream, time);
}

static OTF2_CallbackCode cross_context(struct stream *stream, enum event_kind kind, OTF2_TimeStamp time,
                                       OTF2_CallingContextRef ref)
{
    const struct context *context = find_context(stream, time, ref);
    end_frames(stream, (int64_t)time, 0);
    if (context)
        stream_add(stream, kind, time, archive_region(stream->archive, context->region_ref)->value);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_context_enter(RECORD, OTF2_CallingContextRef ref, uint32_t distance UNUSED)
{
    return cross_context(user, EVENT_ENTER, time, ref);
}

static OTF2_CallbackCode on_context_leave(RECORD, OTF2_CallingContextRef ref)
{
    return cross_context(user, EVENT_LEAVE, time, ref);
}

static OTF2_CallbackCode on_flush(RECORD, OTF2_TimeStamp stop)
{
    struct stream *stream = user;
    struct defs *defs = stream->archive->defs;
    uint32_t track = defs_flush_track(defs, stream_track(stream)), value = defs_flush_value(defs);
    uint64_t duration = stop - time;
    events_add(stream->out, EVENT_INTERVAL, (int64_t)time, track, value)->interval.duration =
        duration >> LIMIT_TIME_BITS ? 0 : (int64_t)duration;
    return stream_touch(stream, time);
}

static void set_paused(struct stream *stream, int64_t time, bool paused)
{
    if (paused == stream->paused)
        return;
    stream->paused = paused;
    uint32_t track = side_track(stream, "MEASUREMENT");
    events_add(stream->out, paused ? EVENT_ENTER : EVENT_LEAVE, time, track,
               side_value(stream, track, "measurement off"));
}

static OTF2_CallbackCode on_measurement(RECORD, OTF2_MeasurementMode mode)
{
    struct stream *stream = user;
    end_frames(stream, (int64_t)time, 0);
    set_paused(stream, (int64_t)time, mode == OTF2_MEASUREMENT_OFF);
    return stream_touch(stream, time);
}

void states_finish(struct stream *stream)
{
    end_frames(stream, stream->last_time, 0);
    set_paused(stream, stream->last_time, false);
}

void states_register(OTF2_EvtReaderCallbacks *table)
{
    OTF2_EvtReaderCallbacks_SetEnterCallback(table, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(table, on_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(table, on_context_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(table, on_context_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(table, on_sample);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(table, on_flush);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(table, on_measurement);
}
