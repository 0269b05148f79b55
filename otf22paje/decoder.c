#include "otf22paje/decoder.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "otf22paje/chunks.h"
#include "otf22paje/stream.h"

/* Few, since one record may become hundreds of events. */
enum {
    RECORDS_PER_CALL = 64
};

/*
 * Each location has a handle of the library to itself. A shared one searches all its locations for every
 * reader and every mapping table, and keeps those tables until the end.
 */
struct decoder {
    struct stream stream;
    OTF2_Reader *library;
    OTF2_EvtReader *reader;
    char *path;
    struct chunk_file file;
    bool seekable;
    uint64_t next_chunk;
    struct chunk chunk;
    uint64_t done; /* Of the chunk's records. */
};

static const struct flaw_kind flaw_no_events = {
    .what = "locations with no .evt file", .advice = "their timelines are empty; is the archive complete?"};

static char *location_path(const struct stream *stream, const char *suffix)
{
    return mem_printf("%s/%" PRIu64 "%s", stream->archive->anchor.stem, stream->location->id, suffix);
}

static void decode_definitions(struct decoder *decoder, const char *path, uint64_t records)
{
    OTF2_Reader *library = decoder->library;
    OTF2_ErrorCode code = OTF2_Reader_OpenDefFiles(library);
    OTF2_DefReader *reader = OTF2_Reader_GetDefReader(library, decoder->stream.location->id);
    uint64_t done = 0;
    if (code == OTF2_SUCCESS)
        code = reader ? OTF2_Reader_ReadLocalDefinitions(library, reader, records, &done)
                      : OTF2_ERROR_FILE_CAN_NOT_OPEN;
    if (code != OTF2_SUCCESS)
        diagnostics_damage(decoder->file.diagnostics, "%s: definition %" PRIu64 ": %s", path, done + 1,
                           OTF2_Error_GetDescription(code));
    if (reader)
        OTF2_Reader_CloseDefReader(library, reader);
    OTF2_Reader_CloseDefFiles(library);
}

/* Loads the mapping tables and clock offsets, which the library then applies. False if there are none. */
static bool read_definitions(struct decoder *decoder)
{
    struct archive *archive = decoder->stream.archive;
    char *path = location_path(&decoder->stream, ".def");
    int64_t size = files_check(archive->reading->files, path);
    if (size < 0 && errno != ENOENT)
        diagnostics_damage(archive->diagnostics, "%s: %s", path, strerror(errno));
    struct chunk_file file = {path,           CHUNK_LOCAL_DEFINITIONS,
                              (uint64_t)size, archive->anchor.definition_chunk,
                              archive->chunk, archive->diagnostics};
    uint64_t records = size < 0 ? 0 : chunk_count_definitions(&file);
    if (records)
        decode_definitions(decoder, path, records);
    archive->some_have_local_definitions |= records > 0;
    archive->lack_local_definitions += size < 0;
    free(path);
    return records > 0;
}

static bool find_events(struct decoder *decoder)
{
    struct archive *archive = decoder->stream.archive;
    /* Even if no event needs it, the output must not replace it. */
    char *definitions = location_path(&decoder->stream, ".def");
    files_check(archive->reading->files, definitions);
    free(definitions);
    decoder->path = location_path(&decoder->stream, ".evt");
    int64_t size = files_check(archive->reading->files, decoder->path);
    if (size < 0 && errno != ENOENT)
        diagnostics_damage(archive->diagnostics, "%s: %s", decoder->path, strerror(errno));
    else if (size < 0 && decoder->stream.location->announces_events)
        diagnostics_flaw(archive->diagnostics, &flaw_no_events, 1);
    decoder->file =
        (struct chunk_file){decoder->path,  CHUNK_EVENTS,        (uint64_t)size, archive->anchor.event_chunk,
                            archive->chunk, archive->diagnostics};
    return size >= 0;
}

static bool start_library(struct decoder *decoder, const OTF2_EvtReaderCallbacks *callbacks)
{
    struct stream *stream = &decoder->stream;
    decoder->library = anchor_open_library(&stream->archive->anchor, decoder->file.diagnostics);
    if (!decoder->library)
        return false;
    OTF2_Reader_SelectLocation(decoder->library, stream->location->id);
    bool corrected = read_definitions(decoder);
    OTF2_Reader_OpenEvtFiles(decoder->library);
    errno = 0;
    decoder->reader = OTF2_Reader_GetEvtReader(decoder->library, stream->location->id);
    if (!decoder->reader) {
        diagnostics_damage(decoder->file.diagnostics, "%s: %s", decoder->path,
                           errno ? strerror(errno) : "the OTF2 library cannot open it");
        return false;
    }
    OTF2_EvtReader_ApplyMappingTables(decoder->reader, corrected);
    OTF2_EvtReader_ApplyClockOffsets(decoder->reader, corrected);
    OTF2_EvtReader_SetCallbacks(decoder->reader, callbacks, stream);
    return true;
}

static bool check_first_chunk(struct decoder *decoder)
{
    decoder->chunk = chunk_check(&decoder->file, decoder->next_chunk++);
    if (decoder->chunk.last)
        return decoder->chunk.records > 0;
    struct chunk_index index = chunk_read_index(&decoder->file);
    decoder->seekable = index.sound;
    /* Now, so that the track is laid out beside its timeline. */
    if (index.sound && index.flushes)
        defs_flush_track(decoder->stream.archive->defs, stream_track(&decoder->stream));
    return decoder->chunk.records || index.sound;
}

struct decoder *decoder_open(struct archive *archive, struct location *location,
                             const OTF2_EvtReaderCallbacks *callbacks)
{
    struct decoder *decoder = mem_zeroed(1, sizeof *decoder);
    decoder->stream = (struct stream){
        .archive = archive, .location = location, .transfers.diagnostics = archive->diagnostics};
    if (find_events(decoder) && check_first_chunk(decoder) && start_library(decoder, callbacks))
        return decoder;
    decoder_close(decoder);
    return NULL;
}

static bool succeeded(struct decoder *decoder, OTF2_ErrorCode code)
{
    if (code == OTF2_SUCCESS)
        return true;
    diagnostics_damage(decoder->file.diagnostics, "%s: event %" PRIu64 ": %s", decoder->path,
                       decoder->chunk.first + decoder->done, OTF2_Error_GetDescription(code));
    decoder->chunk.damaged = true;
    decoder->chunk.records = decoder->done;
    return false;
}

/* Left to itself the library would take a second chunk of memory; seeking reuses the first, and skips
 * damage. */
static bool next_chunk(struct decoder *decoder)
{
    while (decoder->done == decoder->chunk.records) {
        if (decoder->chunk.last || (decoder->chunk.damaged && !decoder->seekable))
            return false;
        decoder->chunk = chunk_check(&decoder->file, decoder->next_chunk++);
        decoder->done = 0;
        if (decoder->seekable && decoder->chunk.records)
            succeeded(decoder, OTF2_EvtReader_Seek(decoder->reader, decoder->chunk.first));
        /* The library passes an empty chunk by recursion, and no writer leaves one before the last. */
        if (!decoder->seekable && !decoder->chunk.records && !decoder->chunk.damaged && !decoder->chunk.last)
            succeeded(decoder, OTF2_ERROR_INVALID_DATA);
    }
    return true;
}

static void decode(struct decoder *decoder, uint64_t records)
{
    struct stream *stream = &decoder->stream;
    size_t before = stream->out->count;
    uint64_t done = 0;
    OTF2_ErrorCode code = OTF2_EvtReader_ReadEvents(decoder->reader, records, &done);
    decoder->done += done;
    succeeded(decoder, code == OTF2_SUCCESS && done < records ? OTF2_ERROR_INVALID_DATA : code);
    if (stream->out->count > before)
        stream->last_time = stream->out->items[stream->out->count - 1].time;
}

bool decoder_read(struct decoder *decoder, struct events *out, size_t want)
{
    decoder->stream.out = out;
    while (next_chunk(decoder)) {
        if (out->count >= want)
            return true;
        decode(decoder,
               MIN(MIN(want - out->count, RECORDS_PER_CALL), decoder->chunk.records - decoder->done));
    }
    states_finish(&decoder->stream);
    transfers_finish(&decoder->stream.transfers, out, decoder->stream.last_time);
    return false;
}

bool decoder_last_time(struct decoder *decoder, int64_t *ticks)
{
    if (!decoder->chunk.last && !decoder->seekable)
        return false;
    if (!decoder->chunk.last)
        decoder->chunk = chunk_check(&decoder->file, (decoder->file.size - 1) / decoder->file.chunk_size);
    const struct chunk *chunk = &decoder->chunk;
    if (chunk->damaged || !chunk->records || chunk->first > decoder->file.size ||
        OTF2_EvtReader_Seek(decoder->reader, chunk->first + chunk->records - 1) != OTF2_SUCCESS)
        return false;
    struct events last = {0};
    decoder->stream.out = &last;
    decode(decoder, 1);
    decoder->stream.out = NULL;
    bool found = last.count > 0;
    events_free(&last);
    *ticks = decoder->stream.last_time;
    return found;
}

void decoder_close(struct decoder *decoder)
{
    if (!decoder)
        return;
    if (decoder->library)
        OTF2_Reader_Close(decoder->library);
    transfers_free(&decoder->stream.transfers);
    free(decoder->stream.shown.values);
    free(decoder->stream.sampled.values);
    free(decoder->path);
    free(decoder);
}
