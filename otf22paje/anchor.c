#include "otf22paje/anchor.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "otf22paje/chunks.h"

/* Offsets in the file. Three strings follow the fixed part, then the properties. */
enum {
    AT_MAGIC = 2,
    AT_ANCHOR_FORMAT = 7,
    AT_EVENT_CHUNK = 12,
    AT_DEFINITION_CHUNK = 20,
    AT_SUBSTRATE = 28,
    AT_COMPRESSION = 29,
    AT_STRINGS = 46,
};

/* The library deprecates its own name for zlib. */
enum {
    COMPRESSION_ZLIB = 2,
    ANCHOR_BYTES = 1 << 20
};

static bool skip_strings(const uint8_t *bytes, size_t size, size_t *at, uint64_t count)
{
    for (; count; count--) {
        const uint8_t *end = memchr(bytes + *at, 0, size - *at);
        if (!end)
            return false;
        *at = (size_t)(end - bytes) + 1;
    }
    return true;
}

/* The library sizes an array by the number of properties, in 32 bits, before it reads any. */
static bool is_whole(const uint8_t *bytes, size_t size)
{
    size_t at = AT_STRINGS;
    unsigned format = bytes[AT_ANCHOR_FORMAT];
    if (!format || !skip_strings(bytes, size, &at, 3))
        return false;
    if (format == 1)
        return true;
    if (size - at < 4)
        return false;
    uint64_t properties = chunk_number(bytes + at, 4, bytes[1]);
    at += 4;
    /* The trace's id; since format 3, two counts and the end mark. */
    size_t tail = format == 2 ? 8 : 17;
    return skip_strings(bytes, size, &at, 2 * properties) && size - at >= tail &&
           (format != 3 || bytes[at + tail - 1] == MARK_END_OF_FILE);
}

static bool take_chunk_size(const uint8_t *bytes, size_t at, size_t *chunk)
{
    uint64_t size = chunk_number(bytes + at, 8, bytes[1]);
    *chunk = (size_t)size;
    return size >= OTF2_CHUNK_SIZE_MIN && size <= OTF2_CHUNK_SIZE_MAX;
}

/* Returns what is wrong, or NULL. */
static const char *parse(struct anchor *anchor, const uint8_t *bytes, size_t size)
{
    if (size >= 2 && bytes[0] == 0x1f && bytes[1] == 0x8b)
        return "the OTF2 library cannot read gzipped files; unpack the archive first";
    if (size < AT_ANCHOR_FORMAT || !chunk_starts(bytes) || memcmp(bytes + AT_MAGIC, "OTF2", 5) != 0)
        return "not the anchor file of an OTF2 archive";
    if (!text_ends_with(anchor->path, ".otf2"))
        return "the OTF2 library needs the anchor file to be NAME.otf2, beside NAME.def; rename it";
    if (size < AT_STRINGS || !is_whole(bytes, size))
        return "the anchor file is cut or damaged";
    if (bytes[AT_COMPRESSION] == COMPRESSION_ZLIB)
        return "the archive is compressed, which the OTF2 library cannot read; record it without compression";
    if (bytes[AT_SUBSTRATE] == OTF2_SUBSTRATE_SION)
        return "the archive is packed with SIONlib, which cannot be read; record it with "
               "SCOREP_TRACING_USE_SION=false";
    if (bytes[AT_SUBSTRATE] != OTF2_SUBSTRATE_POSIX || bytes[AT_COMPRESSION] != OTF2_COMPRESSION_NONE)
        return "the anchor file names an unknown kind of storage";
    if (!take_chunk_size(bytes, AT_EVENT_CHUNK, &anchor->event_chunk) ||
        !take_chunk_size(bytes, AT_DEFINITION_CHUNK, &anchor->definition_chunk))
        return "the anchor file gives an impossible chunk size";
    return NULL;
}

static OTF2_ErrorCode keep_quiet(void *user __attribute__((unused)), const char *file __attribute__((unused)),
                                 uint64_t line __attribute__((unused)),
                                 const char *function __attribute__((unused)), OTF2_ErrorCode code,
                                 const char *format __attribute__((unused)),
                                 va_list arguments __attribute__((unused)))
{
    return code;
}

bool anchor_load(struct anchor *anchor, struct reading *reading)
{
    anchor->path = find_main_file(reading->inputs, reading->input_count, ".otf2",
                                  "a tracer writes it last, so was the run killed?", reading->diagnostics);
    if (!anchor->path)
        return false;
    uint8_t *bytes = mem_resize(NULL, ANCHOR_BYTES, 1);
    ssize_t size = -1;
    if (files_check(reading->files, anchor->path) >= 0)
        size = chunk_load(anchor->path, 0, bytes, ANCHOR_BYTES);
    const char *fault = size < 0 ? strerror(errno) : parse(anchor, bytes, (size_t)size);
    free(bytes);
    if (fault) {
        diagnostics_damage(reading->diagnostics, "%s: %s", anchor->path, fault);
        return false;
    }
    anchor->stem = mem_printf("%.*s", path_stem(anchor->path, ".otf2"), anchor->path);
    OTF2_Error_RegisterCallback(keep_quiet, NULL);
    return true;
}

OTF2_Reader *anchor_open_library(const struct anchor *anchor, struct diagnostics *diagnostics)
{
    OTF2_Reader *library = OTF2_Reader_Open(anchor->path);
    if (library && OTF2_Reader_SetSerialCollectiveCallbacks(library) == OTF2_SUCCESS)
        return library;
    if (library)
        OTF2_Reader_Close(library);
    diagnostics_damage(diagnostics,
                       "%s: the OTF2 library %s cannot open it: it is damaged, or needs a newer library",
                       anchor->path, OTF2_VERSION);
    return NULL;
}

void anchor_free(struct anchor *anchor)
{
    free(anchor->path);
    free(anchor->stem);
}
