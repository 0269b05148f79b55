#include "otf22paje/anchor.h"

#include "common/base/scan.h"
#include "otf22paje/records.h"

/* Offsets in the file. Three strings follow the fixed part, then the properties. */
enum {
    AT_MAGIC = 2,
    AT_ANCHOR_FORMAT = 7,
    AT_TRACE_FORMAT = 8,
    AT_EVENT_CHUNK = 12,
    AT_DEFINITION_CHUNK = 20,
    AT_SUBSTRATE = 28,
    AT_COMPRESSION = 29,
    AT_STRINGS = 46,
};

enum {
    NEWEST_TRACE_FORMAT = 2,
    SUBSTRATE_POSIX = 1,
    SUBSTRATE_SION = 2,
    COMPRESSION_NONE = 1,
    COMPRESSION_ZLIB = 2,
    SMALLEST_CHUNK = 1 << 18,
    LARGEST_CHUNK = 1 << 24,
    ANCHOR_BYTES = 1 << 20
};

static void skip_strings(struct fields *fields, uint64_t count)
{
    for (; count && !fields->bad; count--)
        take_string(fields);
}

/* The part after the fixed one is checked because a damaged anchor may give wrong chunk sizes. */
static bool is_whole(const uint8_t *bytes, size_t size)
{
    struct fields rest = {bytes + AT_STRINGS, bytes + size, bytes[1] == ORDER_BIG, false};
    unsigned format = bytes[AT_ANCHOR_FORMAT];
    skip_strings(&rest, 3);
    if (format >= 2) {
        skip_strings(&rest, 2 * take_fixed(&rest, 4)); /* The properties. */
        take_fixed(&rest, 8);                          /* The trace's id. */
    }
    if (format >= 3)
        take_fixed(&rest, 8); /* How many snapshots and thumbnails. */
    return format && (format != 3 || take_byte(&rest) == MARK_END_OF_FILE) && !rest.bad;
}

static bool take_chunk_size(const uint8_t *bytes, size_t at, uint64_t *chunk)
{
    *chunk = load_number(bytes + at, 8, bytes[1] == ORDER_BIG);
    return *chunk >= SMALLEST_CHUNK && *chunk <= LARGEST_CHUNK;
}

/* Score-P and APEX number their definitions in each process, and map them in the local .def files. */
static void take_creator(struct anchor *anchor, const uint8_t *bytes)
{
    const char *machine = (const char *)bytes + AT_STRINGS, *creator = machine + strlen(machine) + 1;
    anchor->needs_local_definitions = scan_literal(&creator, "Score-P") || scan_literal(&creator, "APEX");
    anchor->only_on_cpu = scan_literal(&creator, "lo2s");
}

/* Returns what is wrong, or NULL. */
static const char *parse(struct anchor *anchor, struct input *input)
{
    size_t size = input_fill(input, ANCHOR_BYTES);
    const uint8_t *bytes = input->at;
    if (input_size(input) < 0)
        return "the files of an OTF2 archive cannot be read gzipped; unpack them first";
    if (size < AT_ANCHOR_FORMAT || !chunk_starts(bytes) || memcmp(bytes + AT_MAGIC, "OTF2", 5) != 0)
        return "not the anchor file of an OTF2 archive";
    if (path_stem(anchor->path, ".otf2") < 0)
        return "the anchor file must be NAME.otf2, beside NAME.def; rename it";
    if (size < AT_STRINGS || !is_whole(bytes, size))
        return "the anchor file is cut or damaged";
    if (bytes[AT_TRACE_FORMAT] > NEWEST_TRACE_FORMAT)
        return "the archive's format is newer than that of OTF2 3, and needs a newer topaje";
    if (bytes[AT_COMPRESSION] == COMPRESSION_ZLIB)
        return "the archive is compressed, and cannot be read; record it without compression";
    if (bytes[AT_SUBSTRATE] == SUBSTRATE_SION)
        return "the archive is packed with SIONlib, which cannot be read; record it with "
               "SCOREP_TRACING_USE_SION=false";
    if (bytes[AT_SUBSTRATE] != SUBSTRATE_POSIX || bytes[AT_COMPRESSION] != COMPRESSION_NONE)
        return "the anchor file names an unknown kind of storage";
    if (!take_chunk_size(bytes, AT_EVENT_CHUNK, &anchor->event_chunk) ||
        !take_chunk_size(bytes, AT_DEFINITION_CHUNK, &anchor->definition_chunk))
        return "the anchor file gives an impossible chunk size";
    take_creator(anchor, bytes);
    return NULL;
}

bool anchor_load(struct anchor *anchor, struct reading *reading)
{
    anchor->path = find_main_file(reading->inputs, reading->input_count, ".otf2",
                                  "with no anchor file, which a tracer writes last, was the run killed?",
                                  reading->diagnostics);
    struct input *input = anchor->path ? input_open(reading->files, anchor->path, SIZE_MAX) : NULL;
    if (!input)
        return false;
    const char *fault = parse(anchor, input);
    input_close(input);
    if (fault) {
        diagnostics_damage(reading->diagnostics, "%s: %s", path_shown(anchor->path), fault);
        return false;
    }
    anchor->stem = mem_printf("%.*s", path_stem(anchor->path, ".otf2"), anchor->path);
    return true;
}

void anchor_free(struct anchor *anchor)
{
    free(anchor->path);
    free(anchor->stem);
}
