/* OTF 1 traces, as VampirTrace writes them. */

#include "otf2paje/fields.h"
#include "otf2paje/records.h"

/* How much of a file's end is searched for its last time. */
enum {
    TAIL_BYTES = 1 << 16
};

/* Stream N is the N-th of the master file. */
struct reader {
    struct trace trace;
    struct stream *streams;
};

static void drop_stream(void *opaque, uint32_t index)
{
    struct reader *reader = opaque;
    struct stream *stream = &reader->streams[index];
    input_close(stream->input);
    transfers_free(&stream->transfers);
    events_free(&stream->collectives);
    map_free(&stream->sample_times);
    *stream = (struct stream){0};
}

static void close_reader(void *opaque)
{
    struct reader *reader = opaque;
    for (uint32_t i = 0; reader->streams && i < reader->trace.streams.count; i++)
        drop_stream(reader, i);
    free(reader->streams);
    trace_free(&reader->trace);
    free(reader);
}

static void announce(const struct trace *trace, const struct stream_entry *entry)
{
    uint32_t process = entry->timelines[0]->process;
    for (size_t i = 1; i < entry->count; i++)
        if (entry->timelines[i]->process != process)
            process = NONE;
    enum stream_order order = entry->count > 1 ? STREAM_BY_TRACK : STREAM_ORDERED;
    reading_add_stream(trace->reading, trace->looks_back ? STREAM_BY_TIME : order, process);
}

static void *open_reader(struct reading *reading)
{
    struct reader *reader = mem_zeroed(1, sizeof *reader);
    struct trace *trace = &reader->trace;
    *trace = (struct trace){.reading = reading, .defs = reading->defs, .diagnostics = reading->diagnostics};
    bool found = trace_read_master(trace);
    if (found)
        trace_read_definitions(trace);
    if (!found || trace->diagnostics->refusal) {
        close_reader(reader);
        return NULL;
    }
    reader->streams = mem_zeroed(trace->streams.count, sizeof *reader->streams);
    for (size_t i = 0; i < trace->streams.count; i++)
        announce(trace, trace->streams.entries[i]);
    return reader;
}

static bool start_stream(struct trace *trace, uint32_t index, struct stream *stream)
{
    const struct stream_entry *entry = trace->streams.entries[index];
    *stream =
        (struct stream){trace, .timeline = entry->timelines[0], .transfers.diagnostics = trace->diagnostics};
    stream->input = trace_open_file(trace, entry->id, "events", false, &stream->deflated);
    return stream->input;
}

static void read_plain(void *opaque, uint32_t index, struct events *out, size_t want,
                       struct diagnostics *diagnostics)
{
    struct stream *stream = &((struct reader *)opaque)->streams[index];
    if (!stream->input)
        return;
    stream->plain_only = true;
    stream->input->diagnostics = stream->transfers.diagnostics = diagnostics;
    records_read(stream, out, want);
    stream->input->diagnostics = stream->transfers.diagnostics = stream->trace->diagnostics;
    stream->plain_only = false;
}

static bool read_stream(void *opaque, uint32_t index, struct events *out, size_t want)
{
    struct reader *reader = opaque;
    struct stream *stream = &reader->streams[index];
    if (!stream->input && !start_stream(&reader->trace, index, stream))
        return false;
    if (records_read(stream, out, want))
        return true;
    const struct stream_entry *entry = reader->trace.streams.entries[index];
    diagnostics_flaw(reader->trace.diagnostics, &flaw_lost_timeline, stream->timed ? 0 : entry->count);
    transfers_finish(&stream->transfers, out, stream->time);
    drop_stream(reader, index);
    return false;
}

static bool find_last_time(struct input *input, int64_t *ticks)
{
    int64_t size = input_size(input);
    if (size < 0)
        return false;
    if (size > TAIL_BYTES) {
        input_seek(input, (uint64_t)(size - TAIL_BYTES));
        input_line(input);
    }
    bool timed = false, found = false;
    uint64_t time = 0;
    for (char *line; (line = input_line(input));) {
        if (take_number(&line, &time)) {
            timed = true;
        } else if (timed && *line && *line != '*') {
            *ticks = (int64_t)time;
            found = true;
        }
    }
    return found;
}

static bool last_time(void *opaque, uint32_t index, int64_t *ticks)
{
    struct reader *reader = opaque;
    struct stream stream;
    bool found = start_stream(&reader->trace, index, &stream) && find_last_time(stream.input, ticks);
    input_close(stream.input);
    return found;
}

const struct format otf_format = {
    .name = "OTF",
    .tool = "otf2paje",
    .inputs = "TRACE",
    .summary = "Convert an OTF 1 trace, given as its .otf file or its folder, to Paje.",
    .suffixes = {".otf"},
    .companions = {".events", ".events.z"},
    .side_suffixes = {".def", ".def.z", ".marker", ".marker.z"},
    .open = open_reader,
    .read = read_stream,
    .read_plain = read_plain,
    .rewind = drop_stream, /* The next read starts it again. */
    .drop = drop_stream,
    .last_time = last_time,
    .close = close_reader,
};
