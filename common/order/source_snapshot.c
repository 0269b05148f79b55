/* A source in an index. */
#include <string.h>

#include "common/order/source_stream.h"

void source_snapshot_survey(struct source *source, struct snapshot *snapshot)
{
    struct survey *survey = &source->survey;
    SNAPSHOT(snapshot, source->ticks);
    SNAPSHOT(snapshot, source->step_back);
    SNAPSHOT(snapshot, survey->first_link);
    SNAPSHOT(snapshot, survey->last_link);
    SNAPSHOT_ARRAY(snapshot, survey->tracks, survey->count, survey->capacity);
}

struct order *source_order(const struct source *source, uint32_t stream)
{
    return source->streams[stream].order;
}

uint64_t source_given(const struct source *source, size_t first, size_t streams)
{
    uint64_t given = 0;
    for (size_t i = first; i < first + streams; i++)
        given += source->streams[i].given;
    return given;
}

static void snapshot_stream(struct source_stream *stream, struct snapshot *snapshot)
{
    const struct source *source = stream->source;
    struct attribute_store *store = source->reading->defs->attributes;
    SNAPSHOT(snapshot, stream->started);
    SNAPSHOT(snapshot, stream->ended);
    SNAPSHOT(snapshot, stream->wild);
    if (stream->started && !stream->ended)
        source->format->snapshot_stream(source->reader, stream->index, snapshot);
    else if (snapshot->loading && stream->ended && source->format->drop)
        source->format->drop(source->reader, stream->index);
    else if (snapshot->loading && !stream->ended)
        source->format->rewind(source->reader, stream->index);
    if (stream->order)
        order_snapshot(stream->order, store, snapshot);
    events_snapshot(&stream->first, store, snapshot);
}

void source_stream_remember(struct source_stream *stream)
{
    stream->before.size = 0;
    stream->given_before = stream->given;
    snapshot_stream(stream, &stream->before);
}

void source_keep_start(struct source *source)
{
    for (size_t i = 0; i < source->reading->stream_count; i++)
        source_stream_remember(&source->streams[i]);
}

/* Every run peeks at the first batch of a stream, so one that is still in it is not saved. */
void source_save_stream(struct source *source, uint32_t index, size_t at_hand, struct snapshot *snapshot)
{
    struct source_stream *stream = &source->streams[index];
    uint64_t merged = stream->given - at_hand, of_batch = at_hand ? merged - stream->given_before : 0;
    bool again = at_hand > 0, at_start = !stream->order && !(again ? stream->given_before : stream->given);
    SNAPSHOT(snapshot, merged);
    SNAPSHOT(snapshot, of_batch);
    SNAPSHOT(snapshot, again);
    SNAPSHOT(snapshot, at_start);
    if (!at_start && again)
        snapshot_bytes(snapshot, stream->before.bytes, stream->before.size);
    else if (!at_start)
        snapshot_stream(stream, snapshot);
}

/* The batch that the merge was in the middle of is read again. Its flaws were counted the first time. */
void source_load_stream(struct source *source, uint32_t index, struct snapshot *snapshot)
{
    struct source_stream *stream = &source->streams[index];
    struct diagnostics *diagnostics = source->reading->diagnostics;
    uint64_t of_batch;
    bool again, at_start;
    SNAPSHOT(snapshot, stream->given);
    SNAPSHOT(snapshot, of_batch);
    SNAPSHOT(snapshot, again);
    SNAPSHOT(snapshot, at_start);
    diagnostics->muted = true;
    struct snapshot start = {stream->before.bytes, stream->before.size, .loading = true};
    if (!at_start || start.size)
        snapshot_stream(stream, at_start ? &start : snapshot);
    if (again && source_stream_read_ahead(stream) && of_batch < stream->first.count) {
        stream->first.count -= of_batch;
        memmove(stream->first.items, stream->first.items + of_batch,
                stream->first.count * sizeof(struct event));
    } else if (again) {
        snapshot->failed = true;
    }
    diagnostics->muted = false;
}
