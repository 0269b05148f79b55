/* Reading one stream of a source: from the reader's ticks to nanoseconds, with wild times mended. */
#include "common/order/source_stream.h"

#include "common/io/files.h"
#include "common/order/read_ahead.h"

enum {
    LOOKS_AHEAD = 3, /* How many more batches may be added to one, to judge the time at its end. */
    PROGRESS_STEP = 1 << 20,
};

/* Replaces the batch with what the reader gives next, which may be nothing. */
static void decode(struct source_stream *stream, struct events *batch)
{
    const struct source *source = stream->source;
    batch->count = 0;
    events_room(batch, source->want + 4);
    stream->ended = source->ahead ? !read_ahead_next(source->ahead, stream->index, batch)
                                  : !(stream->skimming ? source->format->skim : source->format->read)(
                                        source->reader, stream->index, batch, source->want);
}

static struct wild_batch as_wild_batch(struct source_stream *stream, struct events *batch)
{
    const struct reading *reading = stream->source->reading;
    return (struct wild_batch){&stream->wild, batch, reading->defs,
                               reading->streams[stream->index].order != STREAM_ORDERED};
}

/* May read a little more into the batch. In a stream of any order, a record's neighbours tell nothing. */
static void mend_wild_times(struct source_stream *stream, struct events *batch)
{
    const struct source *source = stream->source;
    struct wild_batch wild = as_wild_batch(stream, batch);
    if (source->reading->streams[stream->index].order == STREAM_BY_TIME || wild_times_pass(&wild))
        return;
    struct events more = {0};
    for (int i = 0; i < LOOKS_AHEAD && !stream->ended && wild_times_need_more(&wild); i++) {
        decode(stream, &more);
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

bool source_stream_read_ticks(struct source_stream *stream, struct events *batch)
{
    struct source *source = stream->source;
    batch->count = 0;
    stream->started = true;
    while (!batch->count && !stream->ended) {
        decode(stream, batch);
        mend_wild_times(stream, batch);
        if (source->reading->diagnostics->refusal) {
            stream->ended = true;
            batch->count = 0;
        }
    }
    source->events += batch->count;
    if (source->events % PROGRESS_STEP < batch->count && source->progress.show)
        source->progress.show(source->progress.user, source->events);
    return batch->count > 0;
}

void source_to_nanoseconds(struct source *source, struct events *batch)
{
    ticks_convert(&source->ticks, batch);
    if (source->ticks.strayed && !source->strayed && !source->reading->diagnostics->muted) {
        source->strayed = true;
        diagnostics_damage(source->reading->diagnostics,
                           "%s: a time lies more than 36 years from the first record's",
                           path_shown(source->reading->inputs[0]));
    }
    if (source->retiming.apply)
        source->retiming.apply(source->retiming.user, source->reading->defs, batch);
}

bool source_stream_fetch(void *stream, struct events *batch)
{
    struct source *source = ((struct source_stream *)stream)->source;
    if (!source_stream_read_ticks(stream, batch))
        return false;
    source_to_nanoseconds(source, batch);
    if (source->format->sort_batches)
        batch_sort(&source->batch_sorter, batch);
    return true;
}

bool source_stream_read_ahead(struct source_stream *stream)
{
    if (stream->first.count)
        return true;
    return stream->order ? order_read(stream->order, &stream->first, stream->source->want)
                         : source_stream_fetch(stream, &stream->first);
}
