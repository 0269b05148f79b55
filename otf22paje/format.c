/* OTF2 archives, as Score-P, APEX, EZTrace, TAU and lo2s write them. */
#include "otf22paje/decoder.h"

/* Stream N is the N-th location. */
static struct location *location_of(const struct archive *archive, uint32_t stream)
{
    return archive->locations.entries[stream];
}

/* NULL if the location's events cannot be read. */
static struct stream *start_stream(struct archive *archive, uint32_t stream)
{
    struct location *location = location_of(archive, stream);
    if (!location->stream)
        location->stream = decoder_open(archive, location);
    return location->stream;
}

static void drop_stream(void *archive, uint32_t stream)
{
    struct location *location = location_of(archive, stream);
    decoder_close(location->stream);
    location->stream = NULL;
}

static void close_reader(void *reader)
{
    struct archive *archive = reader;
    for (uint32_t stream = 0; stream < archive->locations.count; stream++)
        drop_stream(archive, stream);
    archive_close(archive);
    free(archive);
}

static void *open_reader(struct reading *reading)
{
    struct archive *archive = mem_zeroed(1, sizeof *archive);
    if (!archive_open(archive, reading)) {
        close_reader(archive);
        return NULL;
    }
    decoder_list_rules(archive);
    for (uint32_t stream = 0; stream < archive->locations.count; stream++) {
        const struct location *location = location_of(archive, stream);
        reading_add_stream(reading, STREAM_ORDERED,
                           location->measures_others ? NONE : location->owner->process);
    }
    return archive;
}

static bool read_stream(void *archive, uint32_t index, struct events *out, size_t want)
{
    struct stream *stream = start_stream(archive, index);
    if (stream && decoder_read(stream, out, want))
        return true;
    drop_stream(archive, index);
    return false;
}

static void read_plain(void *archive, uint32_t index, struct events *out, size_t want,
                       struct diagnostics *diagnostics)
{
    struct stream *stream = location_of(archive, index)->stream;
    if (stream)
        decoder_read_plain(stream, out, want, diagnostics);
}

static bool last_time(void *archive, uint32_t index, int64_t *ticks)
{
    struct stream *stream = decoder_open(archive, location_of(archive, index));
    bool found = stream && decoder_last_time(stream, ticks);
    decoder_close(stream);
    return found;
}

static void snapshot_stream(void *archive, uint32_t index, struct snapshot *snapshot)
{
    struct stream *stream = start_stream(archive, index);
    if (stream)
        decoder_snapshot(stream, snapshot);
    else
        snapshot->failed = true;
}

static void snapshot_reader(void *archive, struct snapshot *snapshot)
{
    archive_snapshot_late_timelines(archive, snapshot);
}

static enum likeness probe(const char *head, size_t size)
{
    return size > 7 && !memcmp(head + 2, "OTF2", 5) ? LIKENESS_SURE : LIKENESS_NONE;
}

static bool is_event_file(const char *path)
{
    return path_stem(path, ".evt") >= 0;
}

static bool holds_event_files(const char *path)
{
    return path_or_entry_matches(path, is_event_file);
}

static const char *advise(const char *path)
{
    return path_or_entry_matches(path, holds_event_files) ? "it has OTF2 events but no anchor file (.otf2), "
                                                            "which a tracer writes last; was the run killed?"
                                                          : NULL;
}

static const struct option_spec options[] = {
    {"hostfile", 'h', "FILE", parse_path, offsetof(struct settings, hostfile),
     "group by the hosts of an MPI hostfile", .common = true},
    {"flat", 'f', NULL, parse_flat, offsetof(struct settings, group), "leave out the system tree",
     .common = true},
    {0},
};

const struct format otf2_format = {
    .name = "OTF2",
    .tool = "otf22paje",
    .inputs = "ARCHIVE",
    .summary = "Convert an OTF2 archive, given as its .otf2 file or its folder, to Paje.",
    .suffixes = {".otf2"},
    .usual_names = {"traces.otf2", "eztrace_log.otf2"},
    .companions = {".evt"},
    .side_suffixes = {".def", ".marker", ".snap", ".thumb"},
    .no_gzip = true,
    .options = options,
    .group = GROUP_HOST,
    .probe = probe,
    .advise = advise,
    .open = open_reader,
    .read = read_stream,
    .read_plain = read_plain,
    .drop = drop_stream,
    .last_time = last_time,
    .snapshot_stream = snapshot_stream,
    .snapshot_reader = snapshot_reader,
    .close = close_reader,
};
