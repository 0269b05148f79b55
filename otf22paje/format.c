/* OTF2 archives, as Score-P, APEX, EZTrace, TAU and lo2s write them. */
#include <string.h>

#include "otf22paje/decoder.h"
#include "otf22paje/stream.h"

/* An open location holds one chunk, however small its file is, and one descriptor. */
enum {
    OPEN_BYTES = 40 << 20,
    OPEN_FILES = 128
};

/* Stream N is the N-th location. */
struct reader {
    struct archive archive;
    OTF2_EvtReaderCallbacks *callbacks;
};

static const struct flaw_kind flaw_no_local_definitions = {
    .what = "locations with no .def file, where others have one",
    .advice = "their names, peers and times may be wrong"};

static OTF2_EvtReaderCallbacks *new_callbacks(void)
{
    OTF2_EvtReaderCallbacks *table = OTF2_EvtReaderCallbacks_New();
    if (!table)
        mem_exhausted();
    states_register(table);
    messages_register(table);
    collectives_register(table);
    threads_register(table);
    rma_register(table);
    counters_register(table);
    undrawn_register(table);
    return table;
}

static void drop_stream(void *opaque, uint32_t stream)
{
    struct reader *reader = opaque;
    struct location *location = reader->archive.locations.entries[stream];
    decoder_close(location->decoder);
    location->decoder = NULL;
}

static void close_reader(void *opaque)
{
    struct reader *reader = opaque;
    struct archive *archive = &reader->archive;
    for (uint32_t stream = 0; stream < archive->locations.count; stream++)
        drop_stream(reader, stream);
    if (archive->some_have_local_definitions)
        diagnostics_flaw(archive->diagnostics, &flaw_no_local_definitions, archive->lack_local_definitions);
    OTF2_EvtReaderCallbacks_Delete(reader->callbacks);
    archive_free(archive);
    free(reader);
}

static bool load(struct archive *archive)
{
    const struct anchor *anchor = &archive->anchor;
    if (!anchor_load(&archive->anchor, archive->reading))
        return false;
    archive->chunk = mem_resize(NULL, MAX(anchor->event_chunk, anchor->definition_chunk), 1);
    if (!archive_read_definitions(archive))
        return false;
    if (!path_is_folder(anchor->stem)) {
        diagnostics_damage(archive->diagnostics, "%s: the folder of the events is missing", anchor->stem);
        return false;
    }
    archive_resolve_groups(archive);
    archive_lay_out(archive);
    if (!archive->diagnostics->refusal)
        archive_resolve_metrics(archive);
    return !archive->diagnostics->refusal;
}

static void *open_reader(struct reading *reading)
{
    struct reader *reader = mem_zeroed(1, sizeof *reader);
    struct archive *archive = &reader->archive;
    *archive =
        (struct archive){.reading = reading, .defs = reading->defs, .diagnostics = reading->diagnostics};
    reader->callbacks = new_callbacks();
    if (!load(archive)) {
        close_reader(reader);
        return NULL;
    }
    for (size_t i = 0; i < archive->locations.count; i++) {
        const struct location *location = archive->locations.entries[i];
        reading_add_stream(reading, STREAM_ORDERED,
                           location->measures_others ? NONE : location->owner->process);
    }
    reading->max_open = MIN(OPEN_BYTES / archive->anchor.event_chunk, OPEN_FILES);
    return reader;
}

static bool read_stream(void *opaque, uint32_t stream, struct events *out, size_t want)
{
    struct reader *reader = opaque;
    struct location *location = reader->archive.locations.entries[stream];
    if (!location->decoder)
        location->decoder = decoder_open(&reader->archive, location, reader->callbacks);
    if (location->decoder && decoder_read(location->decoder, out, want))
        return true;
    drop_stream(reader, stream);
    return false;
}

static bool last_time(void *opaque, uint32_t stream, int64_t *ticks)
{
    struct reader *reader = opaque;
    struct archive *archive = &reader->archive;
    struct decoder *decoder = decoder_open(archive, archive->locations.entries[stream], reader->callbacks);
    bool found = decoder && decoder_last_time(decoder, ticks);
    decoder_close(decoder);
    return found;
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
     "group by the hosts of an MPI hostfile", true},
    {"flat", 'f', NULL, parse_flat, offsetof(struct settings, group), "leave out the system tree", true},
    {0},
};

const struct format otf2_format = {
    .name = "OTF2",
    .tool = "otf22paje",
    .inputs = "ARCHIVE",
    .summary = "Convert an OTF2 archive, given as its .otf2 file or its folder, to Paje.",
    .suffixes = {".otf2"},
    .companions = {".evt"},
    .options = options,
    .group = GROUP_HOST,
    .slow = true,
    .probe = probe,
    .advise = advise,
    .open = open_reader,
    .read = read_stream,
    .drop = drop_stream,
    .last_time = last_time,
    .close = close_reader,
};
