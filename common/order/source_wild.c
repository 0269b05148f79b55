/* Wild times in a source's streams. */
#include "common/order/source_stream.h"

/* How many more batches may be added to one, to judge the time at its end. */
enum {
    LOOKS_AHEAD = 3
};

static struct wild_batch as_wild_batch(struct source_stream *stream, struct events *batch)
{
    const struct reading *reading = stream->source->reading;
    return (struct wild_batch){&stream->wild, batch, reading->defs,
                               reading->streams[stream->index].order != STREAM_ORDERED};
}

/* In a stream that may be in any order, a record's neighbours tell nothing. */
void source_stream_mend_times(struct source_stream *stream, struct events *batch)
{
    const struct source *source = stream->source;
    struct wild_batch wild = as_wild_batch(stream, batch);
    if (source->reading->streams[stream->index].order == STREAM_BY_TIME || wild_times_pass(&wild))
        return;
    struct events more = {0};
    for (int i = 0; i < LOOKS_AHEAD && !stream->ended && wild_times_need_more(&wild); i++) {
        source_stream_decode(stream, &more);
        events_append(batch, more.items, more.items + more.count);
    }
    events_free(&more);
    diagnostics_flaw(source->reading->diagnostics, &flaw_wild_time, wild_times_mend(&wild, stream->ended));
}

void source_mend_origin(struct source *source)
{
    size_t count = source->reading->stream_count;
    struct wild_batch *batches = mem_zeroed(count, sizeof *batches);
    for (size_t i = 0; i < count; i++)
        batches[i] = as_wild_batch(&source->streams[i], &source->streams[i].first);
    const struct wild_batch *wild = wild_times_check_origin(batches, count);
    if (wild && source->reading->streams[wild - batches].order != STREAM_BY_TIME) {
        uint64_t mended = wild_times_mend(wild, false);
        if (wild->by_track)
            wild->stream->started = false; /* It is read again from its start. */
        else
            diagnostics_flaw(source->reading->diagnostics, &flaw_wild_time, mended);
    }
    free(batches);
}
