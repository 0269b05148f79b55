/* TAU traces: .trc files, merged or not, and their .edf files. */

#include <errno.h>
#include <fnmatch.h>

#include "tau2paje/decode.h"

enum {
    LAYOUT_BYTES = 512,
    LAST_RECORDS = 16,
    TITLE_BYTES = 64
};

struct tau_options {
    double resolution;
    bool literal_timestamps;
};

struct tau {
    struct decoder decoder;
    struct trace_file *files;
    struct tau_stream *streams;
    struct edf **edfs; /* For the first stream of those that share one. */
    size_t count;
};

static void tau_close(void *reader)
{
    struct tau *tau = reader;
    for (size_t i = 0; i < tau->count; i++) {
        input_close(tau->streams[i].input);
        edf_free(tau->edfs[i]);
    }
    decoder_free(&tau->decoder);
    tau_files_free(tau->files, tau->count);
    free(tau->streams);
    free(tau->edfs);
    free(tau);
}

static const struct edf *load_edf(struct tau *tau, size_t index)
{
    struct reading *reading = tau->decoder.reading;
    const struct trace_file *file = &tau->files[index];
    if (index && !strcmp(file->edf, file[-1].edf))
        return tau->streams[index - 1].edf;
    if (strcmp(file->path, "-") != 0 && files_check(reading->files, file->path) < 0)
        diagnostics_io_error(reading->diagnostics, file->path, errno);
    else if (strcmp(file->edf, "-") != 0 && files_check(reading->files, file->edf) < 0)
        diagnostics_damage(reading->diagnostics, "%s: %s; %s cannot be read without this event file",
                           file->edf, strerror(errno), path_shown(file->path));
    else
        return tau->edfs[index] = edf_read(reading, file->edf);
    return NULL;
}

static void add_stream(struct tau *tau, size_t index)
{
    struct reading *reading = tau->decoder.reading;
    const struct trace_file *file = &tau->files[index];
    if (file->node >= TAU_NODES)
        diagnostics_refuse(reading->diagnostics, "%s: TAU records cannot tell more than %d nodes apart",
                           file->path, TAU_NODES);
    if (reading->diagnostics->refusal)
        return;
    const struct edf *edf = load_edf(tau, index);
    tau->streams[index] = (struct tau_stream){file, edf, .threads = NONE};
    uint32_t process = file->unmerged ? decoder_process(&tau->decoder, (uint32_t)file->node) : NONE;
    if (edf && file->unmerged)
        process_at(reading->defs, process)->host = edf->host;
    reading_add_stream(reading, file->unmerged ? STREAM_ORDERED : STREAM_BY_TRACK, process);
}

static void *tau_open(struct reading *reading)
{
    const struct tau_options *options = reading->options;
    reading->defs->no_requests = true;
    reading->defs->ticks_per_second = options->resolution > 0 ? options->resolution : 1e6;
    reading->defs->literal_times = options->literal_timestamps;
    struct tau *tau = mem_zeroed(1, sizeof *tau);
    tau->decoder.reading = reading;
    tau->count = tau_find(reading, &tau->files);
    tau->streams = mem_zeroed(tau->count, sizeof *tau->streams);
    tau->edfs = mem_zeroed(tau->count, sizeof(struct edf *));
    bool readable = false;
    for (size_t i = 0; i < tau->count; i++) {
        add_stream(tau, i);
        readable |= tau->streams[i].edf != NULL;
    }
    if (readable)
        return tau;
    tau_close(tau);
    return NULL;
}

static void tau_drop(void *reader, uint32_t index)
{
    struct tau_stream *stream = &((struct tau *)reader)->streams[index];
    input_close(stream->input);
    stream->input = NULL;
}

static bool open_stream(struct tau *tau, struct tau_stream *stream)
{
    struct reading *reading = tau->decoder.reading;
    stream->input = stream->edf ? input_open(reading->files, stream->file->path, tau->count) : NULL;
    if (!stream->input)
        return false;
    size_t size = input_fill(stream->input, LAYOUT_BYTES);
    stream->layout = size < 24 ? (struct record_layout){24, false}
                               : record_layout_of(stream->input->at, size, stream->edf);
    if (!stream->layout.size)
        input_damage(stream->input, "not a TAU trace: the first record is not EV_INIT");
    return stream->layout.size;
}

static bool tau_read(void *reader, uint32_t index, struct events *out, size_t want)
{
    struct tau *tau = reader;
    struct tau_stream *stream = &tau->streams[index];
    if (!stream->input && !open_stream(tau, stream)) {
        tau_drop(tau, index);
        return false;
    }
    size_t size = stream->layout.size, have = size;
    while (out->count < want && !tau->decoder.reading->diagnostics->refusal &&
           (have = input_fill(stream->input, size)) >= size)
        decode_records(&tau->decoder, stream, MIN(have / size, want - out->count), out);
    if (have >= size)
        return true;
    if (have && !stream->input->failed)
        input_damage(stream->input, "record has %zu of %zu bytes; was the run killed?", have, size);
    decode_end(&tau->decoder, stream, out);
    tau_drop(tau, index);
    return false;
}

static void tau_rewind(void *reader, uint32_t index)
{
    struct tau *tau = reader;
    tau_drop(tau, index);
    decode_rewind(&tau->decoder, &tau->streams[index]);
}

static void tau_snapshot(void *reader, uint32_t index, struct snapshot *snapshot)
{
    struct tau *tau = reader;
    struct tau_stream *stream = &tau->streams[index];
    if (!stream->input && !open_stream(tau, stream)) {
        snapshot->failed = true;
        return;
    }
    input_snapshot(stream->input, snapshot);
    decode_snapshot(&tau->decoder, stream, snapshot);
}

static bool tau_last_time(void *reader, uint32_t index, int64_t *ticks)
{
    struct tau_stream *stream = &((struct tau *)reader)->streams[index];
    size_t size = stream->layout.size;
    if (!stream->input || input_size(stream->input) < 0)
        return false;
    uint64_t count = (uint64_t)input_size(stream->input) / size;
    input_seek(stream->input, (count - MIN(count, LAST_RECORDS)) * size);
    for (; input_fill(stream->input, size) >= size; stream->input->at += size) {
        struct record record = record_at(stream->input->at, stream->layout);
        enum role role = edf_meaning(stream->edf, record.id).role;
        if (role != ROLE_UNDEFINED && role != ROLE_CONTINUATION)
            *ticks = MAX(*ticks, record.time);
    }
    return true;
}

/* A .trc file starts with a record whose parameter is 3, in either byte order and either record size. */
static enum likeness tau_probe(const char *head, size_t size)
{
    static const char edf_title[] = " dynamic_trace_events";
    for (size_t at = 8; at <= 16 && at + 16 <= size; at += 8)
        if (!memcmp(head + at, "\3\0\0\0\0\0\0\0", 8) || !memcmp(head + at, "\0\0\0\0\0\0\0\3", 8))
            return LIKENESS_WEAK;
    return memmem(head, strnlen(head, TITLE_BYTES), edf_title, strlen(edf_title)) ? LIKENESS_WEAK
                                                                                  : LIKENESS_NONE;
}

static bool is_profile(const char *path)
{
    const char *name = path_base(path);
    return !fnmatch("profile.*.*.*", name, 0) || !fnmatch("MULTI__*", name, 0) ||
           !strcmp(name, "tauprofile.xml");
}

static const char *tau_advise(const char *path)
{
    return path_or_entry_matches(path, is_profile)
               ? "TAU wrote a profile, which has no times; run again with TAU_TRACE=1"
               : NULL;
}

static const struct option_spec tau_options[] = {
    {"resolution", 'r', "RATE", parse_rate, offsetof(struct tau_options, resolution),
     .help = "ticks per second of the clock (default: 1e6)"},
    {"literal-timestamps", 't', NULL, parse_flag, offsetof(struct tau_options, literal_timestamps),
     .help = "do not count time from the first record"},
    {0},
};

const struct format tau_format = {
    .name = "TAU",
    .tool = "tau2paje",
    .inputs = "FOLDER | FILE.trc... [FILE.edf]",
    .summary = "Converts a TAU trace, merged or not, to Paje. - reads standard input.",
    .suffixes = {".trc"},
    .usual_names = {"tau.trc"},
    .companions = {".edf"},
    .options = tau_options,
    .options_size = sizeof(struct tau_options),
    .probe = tau_probe,
    .advise = tau_advise,
    .open = tau_open,
    .read = tau_read,
    .rewind = tau_rewind,
    .drop = tau_drop,
    .last_time = tau_last_time,
    .snapshot_stream = tau_snapshot,
    .close = tau_close,
};
