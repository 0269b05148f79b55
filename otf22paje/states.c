/* Regions on the timeline; samples, flushes and gaps in the measurement on tracks beside it. */
#include "otf22paje/stream.h"

/* Also ends the walk where damaged contexts form a cycle. */
enum {
    MOST_FRAMES = 1024 /* Of a sampled call stack. The outer ones beyond are left out, with a warning. */
};

enum {
    MEASUREMENT_OFF = 2
};

static const struct flaw_kind flaw_undefined_context = {.what = "records of an undefined calling context",
                                                        .advice = "they are left out"};

static void add_boundary(struct stream *stream, enum event_kind kind, struct decoded *event, uint32_t region)
{
    struct event *boundary =
        stream_add(stream, kind, event->time, archive_region(stream->archive, region)->value);
    boundary->attributes = stream_attributes(stream, &event->record);
}

bool state_is_plain(const struct stream *stream, const struct decoded *event)
{
    bool boundary = event->record.kind == KIND_ENTER || event->record.kind == KIND_LEAVE;
    return boundary && catalog_get(&stream->archive->regions, event->values[0]);
}

static void on_enter(struct stream *stream, struct decoded *event)
{
    add_boundary(stream, EVENT_ENTER, event, (uint32_t)event->values[0]);
}

static void on_leave(struct stream *stream, struct decoded *event)
{
    add_boundary(stream, EVENT_LEAVE, event, (uint32_t)event->values[0]);
}

static uint32_t side_track(struct stream *stream, const char *name, enum type_role role)
{
    struct defs *defs = stream->archive->defs;
    uint32_t timeline = stream_track(stream);
    uint32_t known = defs->types.count, type = defs_type(defs, TYPE_STATE, name);
    if (type == known)
        type_at(defs, type)->role = role;
    return defs_side_track(defs, timeline, type);
}

static uint32_t side_value(struct stream *stream, uint32_t track, const char *name)
{
    struct defs *defs = stream->archive->defs;
    return defs_value(defs, track_at(defs, track)->type, name);
}

static void end_frames(struct stream *stream, int64_t time, size_t kept)
{
    for (; stream->shown.count > kept; stream->shown.count--)
        events_add(stream->out, EVENT_LEAVE, time, stream->memory.frame_track, NONE);
}

static void push_frame(struct frames *frames, uint32_t value)
{
    GROW_TO(frames->values, frames->capacity, frames->count);
    frames->values[frames->count++] = value;
}

static const struct context *find_context(struct stream *stream, struct decoded *event)
{
    const struct context *context = catalog_get(&stream->archive->contexts, event->values[0]);
    if (!context) {
        diagnostics_flaw(stream_diagnostics(stream), &flaw_undefined_context, 1);
        stream_touch(stream, event);
    }
    return context;
}

static void unwind(struct stream *stream, const struct context *context)
{
    struct archive *archive = stream->archive;
    uint32_t type = track_at(archive->defs, stream->memory.frame_track)->type;
    stream->sampled.count = 0;
    while (context && stream->sampled.count < MOST_FRAMES) {
        struct region *region = archive_region(archive, context->region_ref);
        if (region->frame_value == NONE)
            region->frame_value = archive_region_value(archive, region, type);
        push_frame(&stream->sampled, region->frame_value);
        context = catalog_get(&archive->contexts, context->parent_ref);
    }
    if (context)
        diagnostics_named_flaw(stream_diagnostics(stream), &flaw_too_deep, "call paths of samples", 1);
}

/* Contexts differ by source line, so the frames that go on from the last sample are found by region. */
static void on_sampled_stack(struct stream *stream, struct decoded *event)
{
    const struct context *context = find_context(stream, event);
    if (!context)
        return;
    if (!stream->shown.count)
        stream->memory.frame_track = side_track(stream, "SAMPLE", TYPE_IS_FRAMES);
    unwind(stream, context);
    struct frames *shown = &stream->shown, *sampled = &stream->sampled;
    size_t kept = 0;
    for (;
         kept < shown->count && sampled->count && shown->values[kept] == sampled->values[sampled->count - 1];
         kept++)
        sampled->count--;
    end_frames(stream, event->time, kept);
    while (sampled->count) {
        uint32_t value = sampled->values[--sampled->count];
        push_frame(shown, value);
        events_add(stream->out, EVENT_ENTER, event->time, stream->memory.frame_track, value)->attributes =
            sampled->count ? 0 : stream_attributes(stream, &event->record);
    }
    stream_touch(stream, event);
}

static void cross_context(struct stream *stream, enum event_kind kind, struct decoded *event)
{
    const struct context *context = find_context(stream, event);
    end_frames(stream, event->time, 0);
    if (context)
        add_boundary(stream, kind, event, context->region_ref);
}

static void on_context_enter(struct stream *stream, struct decoded *event)
{
    cross_context(stream, EVENT_ENTER, event);
}

static void on_context_leave(struct stream *stream, struct decoded *event)
{
    cross_context(stream, EVENT_LEAVE, event);
}

static void on_flush(struct stream *stream, struct decoded *event)
{
    struct defs *defs = stream->archive->defs;
    uint32_t track = defs_flush_track(defs, stream_track(stream)), value = defs_flush_value(defs);
    uint64_t duration = event->values[0] - (uint64_t)event->time;
    events_add(stream->out, EVENT_INTERVAL, event->time, track, value)->interval.duration =
        duration >> LIMIT_TIME_BITS ? 0 : (int64_t)duration;
    stream_touch(stream, event);
}

static void set_paused(struct stream *stream, int64_t time, bool paused)
{
    if (paused == stream->memory.paused)
        return;
    stream->memory.paused = paused;
    uint32_t track = side_track(stream, "MEASUREMENT", TYPE_IS_PLAIN);
    events_add(stream->out, paused ? EVENT_ENTER : EVENT_LEAVE, time, track,
               side_value(stream, track, "measurement off"));
}

static void on_measurement(struct stream *stream, struct decoded *event)
{
    end_frames(stream, event->time, 0);
    set_paused(stream, event->time, event->values[0] == MEASUREMENT_OFF);
    stream_touch(stream, event);
}

void states_finish(struct stream *stream)
{
    end_frames(stream, stream->memory.last_time, 0);
    set_paused(stream, stream->memory.last_time, false);
}

const struct event_rule state_rules[] = {
    {KIND_BUFFER_FLUSH, "BufferFlush", "t", on_flush},
    {11, "MeasurementOnOff", "b", on_measurement},
    {KIND_ENTER, "Enter", "R", on_enter},
    {KIND_LEAVE, "Leave", "R", on_leave},
    {66, "CallingContextEnter", "X", on_context_enter},
    {67, "CallingContextLeave", "X", on_context_leave},
    {68, "CallingContextSample", "X", on_sampled_stack},
    {0},
};
