/* rastro traces, as libaky and Akypuera write them. */
#include "rst2paje/reader.h"

struct options {
    const char *sync;
    struct path_list binaries;
};

static const struct flaw_kind flaw_skipped_calls = {
    .what = "ranks that were traced with AKY_SKIP",
    .advice = "the calls that it names are not in the trace, and their time counts as the program's own",
    .harmless = true,
};

static void drop(void *opaque, uint32_t stream)
{
    struct rastro_reader *reader = opaque;
    struct rastro_decoder *decoder = &reader->trace.files[stream].decoder;
    input_close(decoder->input);
    decoder->input = NULL;
}

static void close_reader(void *opaque)
{
    struct rastro_reader *reader = opaque;
    for (uint32_t stream = 0; stream < reader->trace.count; stream++) {
        drop(reader, stream);
        rastro_numbers_free(&reader->trace.files[stream].numbers);
    }
    rastro_sites_close(&reader->sites);
    rastro_trace_free(&reader->trace);
    map_free(&reader->regions);
    attribute_list_free(&reader->attributes);
    free(reader->processes);
    free(reader);
}

static void define_timeline(struct reading *reading, struct rastro_file *file)
{
    uint32_t process = defs_process(reading->defs, 0, file->rank);
    if (*file->host && process_at(reading->defs, process)->host == NONE)
        process_at(reading->defs, process)->host = defs_node(reading->defs, NONE, file->host);
    file->track = defs_thread(reading->defs, process, file->thread);
    reading->defs->calls_left_out |= file->skips_calls;
    diagnostics_flaw(reading->diagnostics, &flaw_skipped_calls, file->skips_calls && !file->thread);
    reading_add_stream(reading, STREAM_ORDERED, process);
}

static bool binaries_exist(struct reading *reading, const struct path_list *binaries)
{
    for (size_t i = 0; i < binaries->count; i++)
        if (!path_exists(binaries->items[i]))
            diagnostics_usage(reading->diagnostics, "--binary %s: no such file or folder",
                              binaries->items[i]);
    return !reading->diagnostics->refusal;
}

static void *open_reader(struct reading *reading)
{
    const struct options *options = reading->options;
    struct rastro_reader *reader = mem_zeroed(1, sizeof *reader);
    reader->reading = reading;
    reader->sites = (struct rastro_sites){reading, .binaries = &options->binaries};
    if (!binaries_exist(reading, &options->binaries) ||
        !rastro_trace_open(&reader->trace, reading, options->sync)) {
        close_reader(reader);
        return NULL;
    }
    static const char *const collectives[] = {"1TN", "NT1", "1TA", "AT1"};
    for (size_t i = 0; i < COUNT_OF(collectives); i++)
        reader->collective_links[i] =
            defs_link_value(reading->defs, LINK_TYPE, collectives[i], LINK_IS_COLLECTIVE, 0xffb060);
    reader->processes = mem_zeroed(reader->trace.count, sizeof *reader->processes);
    for (size_t n = 0; n < reader->trace.count; n++)
        define_timeline(reading, &reader->trace.files[n]);
    return reader;
}

static bool start(struct rastro_reader *reader, struct rastro_file *file)
{
    struct input *input = input_open(reader->reading->files, file->path, reader->trace.count);
    if (input && file->resume_at) {
        file->decoder.input = input;
        input_seek(input, file->resume_at);
        return true;
    }
    if (!input || rastro_decoder_start(&file->decoder, input))
        return input;
    input_damage(input, "the file has changed since the conversion began");
    return false;
}

/* Loading opens nothing, since a window may never read the stream. */
static void snapshot_stream(void *opaque, uint32_t stream, struct snapshot *snapshot)
{
    struct rastro_reader *reader = opaque;
    struct rastro_file *file = &reader->trace.files[stream];
    if (snapshot->loading)
        drop(reader, stream);
    else if (file->decoder.input)
        file->resume_at = input_offset(file->decoder.input);
    SNAPSHOT(snapshot, file->resume_at);
    SNAPSHOT(snapshot, file->decoder.base);
    SNAPSHOT(snapshot, file->decoder.rate);
    SNAPSHOT(snapshot, file->decoder.narrow);
    SNAPSHOT(snapshot, file->calls);
}

static void snapshot_reader(void *opaque, struct snapshot *snapshot)
{
    struct rastro_reader *reader = opaque;
    if (!(reader->reading->needs & NEED_SITES))
        return;
    rastro_sites_snapshot(&reader->sites, snapshot);
    for (size_t n = 0; n < reader->trace.count; n++)
        rastro_numbers_snapshot(&reader->trace.files[n].numbers, snapshot);
}

static bool read_stream(void *opaque, uint32_t stream, struct events *out, size_t want)
{
    struct rastro_reader *reader = opaque;
    struct rastro_file *file = &reader->trace.files[stream];
    bool more = (file->decoder.input || start(reader, file)) &&
                (file->mpi ? rastro_read_mpi : rastro_read_instants)(reader, file, out, want);
    if (!more)
        drop(reader, stream);
    return more;
}

static bool last_time(void *opaque, uint32_t stream, int64_t *ticks)
{
    struct rastro_reader *reader = opaque;
    return rastro_last_mpi_time(&reader->trace.files[stream], ticks);
}

/* The first record's header, in either byte order. */
static enum likeness probe(const char *head, size_t size)
{
    bool known = size >= 4 && (!memcmp(head, "\x10\x44\xff\xff", 4) || !memcmp(head, "\x10\x44\xfe\xff", 4) ||
                               !memcmp(head, "\xff\xff\x44\x10", 4));
    return known ? LIKENESS_SURE : LIKENESS_NONE;
}

static void free_options(void *options)
{
    free(((struct options *)options)->binaries.items);
}

static const struct option_spec option_specs[] = {
    {"sync", 'z', "FILE", parse_path, offsetof(struct options, sync),
     .help = "correct the clocks with the output of rastro_timesync"},
    {"binary", 0, "PATH", parse_paths, offsetof(struct options, binaries),
     .help = "a traced program or library that has moved, or its folder"},
    {0},
};

const struct format rastro_format = {
    .name = "rastro",
    .tool = "rst2paje",
    .alias = "aky_converter",
    .inputs = "FILE.rst... | FOLDER",
    .summary = "Convert a rastro trace, as written by libaky, to Paje.",
    .suffixes = {".rst"},
    .companions = {"-0.part"}, /* The first thread of a killed process. */
    .options = option_specs,
    .options_size = sizeof(struct options),
    .probe = probe,
    .free_options = free_options,
    .open = open_reader,
    .read = read_stream,
    .drop = drop,
    .last_time = last_time,
    .snapshot_stream = snapshot_stream,
    .snapshot_reader = snapshot_reader,
    .close = close_reader,
};
