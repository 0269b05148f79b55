#include "common/order/source_stream.h"

enum {
    ALL_BATCHES = 1 << 19, /* Events in the batches of all streams, unless that makes them too small. */
    MIN_BATCH = 16,
    MAX_BATCH = 256,
    LONE_BATCH = 1024,
};

static const struct flaw_kind flaw_before_origin = {
    .what = "events earlier than the first records of all files", .advice = "each takes the time 0"};

static void drop(struct source_stream *stream)
{
    if (!stream->ended && stream->source->format->drop)
        stream->source->format->drop(stream->source->reader, stream->index);
    stream->ended = true;
}

static void rewind_stream(struct source_stream *stream)
{
    stream->source->format->rewind(stream->source->reader, stream->index);
    stream->ended = stream->started = stream->wild.started = false;
}

static void find_last(struct source_stream *stream, struct events *batch)
{
    const struct source *source = stream->source;
    stream->last =
        (struct event){stream->first.items[0].time, stream->first.items[0].track, .kind = EVENT_TOUCH};
    if (!stream->ended && !(source->format->last_time &&
                            source->format->last_time(source->reader, stream->index, &stream->last.time)))
        while (source_stream_read_ticks(stream, batch))
            stream->last.time = MAX(stream->last.time, batch->items[batch->count - 1].time);
    drop(stream);
}

/* Even a stream that is skipped has a say in the origin, so that times do not depend on --ranks. */
static void peek(struct source_stream *stream, struct events *scratch)
{
    struct source *source = stream->source;
    struct reading *reading = source->reading;
    struct stream_info info = reading->streams[stream->index];
    bool muted = reading->diagnostics->muted, ordered = info.order == STREAM_ORDERED;
    stream->skipped = source->ranks && info.process != NONE &&
                      !ranges_have(source->ranks, process_at(reading->defs, info.process)->rank);
    reading->diagnostics->muted |= stream->skipped || !ordered;
    bool any = source_stream_read_ticks(stream, &stream->first);
    if (any && ordered && source->measuring)
        find_last(stream, scratch);
    else if (ordered && stream->skipped)
        drop(stream);
    else if (!ordered)
        rewind_stream(stream);
    reading->diagnostics->muted = muted;
}

static int64_t earliest_tick(const struct source *source)
{
    int64_t earliest = INT64_MAX;
    for (size_t i = 0; i < source->reading->stream_count; i++)
        for (size_t k = 0; k < source->streams[i].first.count; k++)
            earliest = MIN(earliest, source->streams[i].first.items[k].time);
    return earliest == INT64_MAX ? 0 : earliest;
}

static void survey_unordered(struct source_stream *stream, struct events *batch)
{
    struct source *source = stream->source;
    struct reading *reading = source->reading;
    bool muted = reading->diagnostics->muted;
    reading->diagnostics->muted = true;

    stream->skimming = source->format->skim && !source->retiming.apply; /* Which would change what is late. */
    while (source_stream_fetch(stream, batch)) {
        survey_note(&source->survey, reading->defs, batch);
        order_sift(stream->order, batch);
        survey_note_late(&source->survey, batch);
    }
    stream->skimming = false;
    source->step_back = MAX(source->step_back, order_step_back(stream->order));
    if (survey_must_repeat(&source->survey, reading->defs)) {
        rewind_stream(stream);
        for (order_start(stream->order); order_read(stream->order, batch, source->want);)
            survey_note(&source->survey, reading->defs, batch);
    }
    rewind_stream(stream);
    order_start(stream->order);
    reading->diagnostics->muted = muted;
}

static void survey_ordered(struct source_stream *stream)
{
    struct source *source = stream->source;
    if (source->measuring && stream->first.count)
        events_copy(&stream->first, &stream->last);
    if (stream->first.count) {
        source_to_nanoseconds(source, &stream->first);
        survey_note(&source->survey, source->reading->defs, &stream->first);
    }
}

void source_peek(struct source *source)
{
    struct reading *reading = source->reading;
    size_t count = reading->stream_count;
    struct events scratch = {0};
    source->want = count <= 1 ? LONE_BATCH : MAX(MIN(ALL_BATCHES / count, MAX_BATCH), MIN_BATCH);
    source->streams = mem_zeroed(count, sizeof *source->streams);
    source->survey = SURVEY_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        source->streams[i] = (struct source_stream){source, i, .ended = reading->diagnostics->refusal};
        peek(&source->streams[i], &scratch);
    }
    source_mend_origin(source);
    /* Times that are kept as they are need no shifting back and forth, if they start near 0. */
    int64_t base = earliest_tick(source);
    bool near_zero = reading->defs->literal_times && (uint64_t)base < 1ULL << 50;
    source->ticks = ticks_at_rate(reading->defs->ticks_per_second, near_zero ? 0 : base);
    events_free(&scratch);
}

static void survey_streams(struct source *source, bool scan)
{
    struct reading *reading = source->reading;
    struct events scratch = {0};
    for (size_t i = 0; i < reading->stream_count && !reading->diagnostics->refusal; i++) {
        struct source_stream *stream = &source->streams[i];
        if (reading->streams[i].order == STREAM_ORDERED) {
            survey_ordered(stream);
            continue;
        }
        events_free(&stream->first);
        stream->order =
            order_open(reading->streams[i].order, reading->diagnostics, source_stream_fetch, stream);
        if (scan)
            survey_unordered(stream, &scratch);
        if (reading->read_again) {
            order_close(stream->order);
            stream->order =
                order_open(reading->streams[i].order, reading->diagnostics, source_stream_fetch, stream);
            survey_free(&source->survey);
            source->survey = SURVEY_EMPTY;
            survey_unordered(stream, &scratch);
        }
    }
    events_free(&scratch);
}

void source_survey(struct source *source, struct snapshot *known)
{
    struct reading *reading = source->reading;
    survey_streams(source, !known);
    if (known)
        source_snapshot_survey(source, known);
    else
        survey_finish(&source->survey, reading->defs);
    survey_span(&source->survey, &source->first, &source->last);
    int64_t base = ticks_since_zero(&source->ticks, source->ticks.base);
    source->shift = reading->defs->literal_times ? MAX(base, -source->first) : -source->first;
    source->zero = source->shift - base;
    source->first += source->shift;
    source->last += source->shift;
    reading->defs->sealed = true;
}

void source_start(struct source *source)
{
    source_peek(source);
    source_survey(source, NULL);
}

int64_t source_earliest_ahead(struct source *source, uint32_t index)
{
    struct source_stream *stream = &source->streams[index];
    int64_t earliest = INT64_MAX;
    if (stream->skipped || !source_stream_read_ahead(stream))
        return earliest;
    for (size_t i = 0; i < stream->first.count; i++)
        earliest = MIN(earliest, stream->first.items[i].time + source->shift);
    return earliest;
}

bool source_next(struct source *source, uint32_t index, struct events *batch)
{
    struct source_stream *stream = &source->streams[index];
    if (stream->skipped || source->reading->diagnostics->refusal)
        return false;
    if (source->being_indexed)
        source_stream_remember(stream);
    if (stream->first.count) {
        events_free(batch);
        *batch = stream->first;
        stream->first = (struct events){0};
    } else if (stream->order ? !order_read(stream->order, batch, source->want)
                             : !source_stream_fetch(stream, batch)) {
        return false;
    }
    stream->given += batch->count;
    const int64_t shift = source->shift;
    if (!shift && !source->ticks.negative && !source->retiming.apply)
        return true;
    for (size_t i = 0; source->ticks.negative && i < batch->count; i++)
        diagnostics_flaw(source->reading->diagnostics, &flaw_before_origin, batch->items[i].time + shift < 0);
    for (struct event *event = batch->items, *end = event + batch->count; event < end; event++)
        event->time = MAX(event->time + shift, 0);
    return true;
}

void source_free(struct source *source)
{
    for (size_t i = 0; source->streams && i < source->reading->stream_count; i++) {
        events_free(&source->streams[i].first);
        order_close(source->streams[i].order);
        free(source->streams[i].before.bytes);
    }
    free(source->streams);
    survey_free(&source->survey);
    batch_sorter_free(&source->batch_sorter);
}
