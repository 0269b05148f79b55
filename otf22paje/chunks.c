#include "otf22paje/chunks.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <otf2/otf2.h>
#include <string.h>
#include <unistd.h>

/*
 * A record is its kind, a length and that many bytes. A length of 255 announces a length of 8 bytes.
 * Most fields are packed numbers: a length and that many bytes, or 255 alone for all ones.
 */
enum {
    MARK_END_OF_CHUNK = 0,
    MARK_END_OF_BUFFER = 1,
    MARK_CHUNK = 3,
    MARK_TIME = 5,
    MARK_ATTRIBUTES = 6,
    MARK_LONG = 255,
    ORDER_BIG = 0x23,
    ORDER_LITTLE = 0x42,
    HEADER_BYTES = 18,
    TIME_BYTES = 9,
    KIND_BUFFER_FLUSH = 10,
    FIRST_EVENT_KIND = 10,
    FIRST_DEFINITION_KIND = 5,
    KINDS = 256,
};

/*
 * The fields of the records that hold a list, up to its end: b is a byte, p a packed number, v a type and a
 * value of that type. B and P are the same and give the list's length; m is a mapping's mode, which may
 * double it. The fields of one item follow the star.
 */
static const char *const event_lists[KINDS] = {
    [MARK_ATTRIBUTES] = "P*pv",
    [31] = "pB*bp", /* Metric */
    [83] = "pP*p",  /* ProgramBegin */
};

static const char *const global_lists[KINDS] = {
    [8] = "bppbpB*bv", /* IoParadigm */
    [18] = "ppbP*p",   /* Group */
    [20] = "pB*p",     /* MetricClass */
    [31] = "pppB*p",   /* CartTopology */
    [32] = "ppB*p",    /* CartCoordinate */
};

static const char *const local_lists[KINDS] = {
    [5] = "bPm*p", /* MappingTable */
    [18] = "ppbP*p", [20] = "pB*p", [31] = "pppB*p", [32] = "ppB*p",
};

/* Events that are one packed number and have no length: Enter, Leave, MPI's requests, some of OpenMP's. */
static const bool bare_events[KINDS] = {
    [12] = true, [13] = true, [16] = true, [17] = true, [20] = true,
    [21] = true, [24] = true, [28] = true, [29] = true, [30] = true,
};

struct cursor {
    const uint8_t *at, *end;
    uint8_t order;
};

ssize_t chunk_load(const char *path, uint64_t offset, uint8_t *into, size_t size)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return -1;
    size_t have = 0;
    ssize_t more = 0;
    while (have < size && (more = pread(descriptor, into + have, size - have, (off_t)(offset + have))) > 0)
        have += (size_t)more;
    int error = errno;
    close(descriptor);
    errno = error;
    return more < 0 ? -1 : (ssize_t)have;
}

bool chunk_starts(const uint8_t *bytes)
{
    return bytes[0] == MARK_CHUNK && (bytes[1] == ORDER_LITTLE || bytes[1] == ORDER_BIG);
}

uint64_t chunk_number(const uint8_t *bytes, size_t size, uint8_t order)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[order == ORDER_BIG ? i : size - 1 - i];
    return number;
}

static bool skip(struct cursor *cursor, uint64_t size)
{
    if (size > (uint64_t)(cursor->end - cursor->at))
        return false;
    cursor->at += size;
    return true;
}

static bool take(struct cursor *cursor, size_t size, uint64_t *number)
{
    if (!skip(cursor, size))
        return false;
    *number = chunk_number(cursor->at - size, size, cursor->order);
    return true;
}

static bool take_packed(struct cursor *cursor, uint64_t *number)
{
    uint64_t size;
    *number = UINT64_MAX;
    return take(cursor, 1, &size) && (size == MARK_LONG || (size <= 8 && take(cursor, size, number)));
}

static bool skip_packed(struct cursor *cursor)
{
    if (cursor->at == cursor->end)
        return false;
    uint8_t size = *cursor->at++;
    return size == MARK_LONG || (size <= 8 && skip(cursor, size));
}

static bool skip_value(struct cursor *cursor)
{
    static const uint8_t sizes[KINDS] = {
        [OTF2_TYPE_UINT8] = 1, [OTF2_TYPE_INT8] = 1,  [OTF2_TYPE_UINT16] = 2,
        [OTF2_TYPE_INT16] = 2, [OTF2_TYPE_FLOAT] = 4, [OTF2_TYPE_DOUBLE] = 8,
    };
    uint64_t type;
    return take(cursor, 1, &type) && (sizes[type] ? skip(cursor, sizes[type]) : skip_packed(cursor));
}

static bool take_field(struct cursor *cursor, char field, uint64_t *items)
{
    uint64_t mode;
    switch (field) {
    case 'b':
        return skip(cursor, 1);
    case 'p':
        return skip_packed(cursor);
    case 'v':
        return skip_value(cursor);
    case 'B':
        return take(cursor, 1, items);
    case 'P':
        return take_packed(cursor, items) && *items <= (uint64_t)(cursor->end - cursor->at);
    default:
        if (!take(cursor, 1, &mode))
            return false;
        *items *= mode == OTF2_ID_MAP_SPARSE ? 2 : 1;
        return mode == OTF2_ID_MAP_SPARSE || mode == OTF2_ID_MAP_DENSE;
    }
}

static bool list_fits(struct cursor record, const char *fields)
{
    uint64_t items = 0, unused = 0;
    for (; *fields != '*'; fields++)
        if (!take_field(&record, *fields, &items))
            return false;
    for (; items; items--)
        for (const char *field = fields + 1; *field; field++)
            if (!take_field(&record, *field, &unused))
                return false;
    return true;
}

/* From after the kind. */
static bool skip_record(struct cursor *cursor, const char *list)
{
    uint64_t size;
    if (!take(cursor, 1, &size) || (size == MARK_LONG && !take(cursor, 8, &size)) || !skip(cursor, size))
        return false;
    return !list || list_fits((struct cursor){cursor->at - size, cursor->at, cursor->order}, list);
}

static bool skip_event(struct cursor *cursor)
{
    uint64_t kind;
    if (*cursor->at == MARK_TIME && !skip(cursor, TIME_BYTES))
        return false;
    if (!take(cursor, 1, &kind))
        return false;
    if (kind == MARK_ATTRIBUTES && (!skip_record(cursor, event_lists[kind]) || !take(cursor, 1, &kind)))
        return false;
    if (kind < FIRST_EVENT_KIND)
        return false;
    return bare_events[kind] ? skip_packed(cursor) : skip_record(cursor, event_lists[kind]);
}

/* Skips the run of short events with no list, which is nearly all of them, and returns their number. */
static uint64_t skip_plain_events(struct cursor *cursor)
{
    const uint8_t *at = cursor->at;
    uint64_t count = 0;
    for (; cursor->end - at > TIME_BYTES + 2 + MARK_LONG; count++) {
        const uint8_t *record = at;
        if (LIKELY(*record == MARK_TIME))
            record += TIME_BYTES;
        if (UNLIKELY(record[0] < FIRST_EVENT_KIND || event_lists[record[0]] || record[1] == MARK_LONG))
            break;
        at = record + 2 + record[1];
    }
    cursor->at = at;
    return count;
}

static bool skip_definition(struct cursor *cursor, enum chunk_content content)
{
    uint8_t kind = *cursor->at++;
    const char *const *lists = content == CHUNK_GLOBAL_DEFINITIONS ? global_lists : local_lists;
    return kind >= FIRST_DEFINITION_KIND && skip_record(cursor, lists[kind]);
}

/* Counts the whole records, and leaves the cursor after the last. */
static uint64_t skip_records(struct cursor *cursor, enum chunk_content content)
{
    for (uint64_t count = 0;; count++) {
        if (content == CHUNK_EVENTS)
            count += skip_plain_events(cursor);
        struct cursor next = *cursor;
        if (next.at == next.end ||
            !(content == CHUNK_EVENTS ? skip_event(&next) : skip_definition(&next, content)))
            return count;
        *cursor = next;
    }
}

static bool is_padding(struct cursor rest)
{
    return rest.at < rest.end && *rest.at == MARK_END_OF_CHUNK &&
           !memcmp(rest.at, rest.at + 1, (size_t)(rest.end - rest.at - 1));
}

static bool is_end_mark(struct cursor rest)
{
    return rest.end - rest.at >= 2 && rest.at[0] == MARK_END_OF_FILE && rest.at[1] == MARK_END_OF_BUFFER;
}

static void damage(const struct chunk_file *file, struct chunk *chunk, uint64_t offset, const char *format,
                   ...) PRINTF_LIKE(4);

static void damage(const struct chunk_file *file, struct chunk *chunk, uint64_t offset, const char *format,
                   ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostics_damage_at(file->diagnostics, file->path, "byte", offset, format, arguments);
    va_end(arguments);
    chunk->damaged = true;
}

static void check_records(const struct chunk_file *file, struct chunk *chunk, uint64_t start, size_t size)
{
    const uint8_t *bytes = file->buffer;
    struct cursor rest = {bytes + HEADER_BYTES, bytes + size, bytes[1]};
    chunk->first = chunk_number(bytes + 2, 8, rest.order);
    chunk->records = skip_records(&rest, file->content);
    uint64_t announced = chunk_number(bytes + 10, 8, rest.order) - chunk->first + 1;
    uint64_t stop = start + (uint64_t)(rest.at - bytes);
    /* A writer that rewinds, or that fails to write a record, may leave a time with no event. */
    if (file->content == CHUNK_EVENTS && rest.at < rest.end && *rest.at == MARK_TIME)
        skip(&rest, TIME_BYTES);
    bool closed = chunk->last ? is_end_mark(rest) : is_padding(rest);
    if (!closed && chunk->last && !memmem(rest.at, (size_t)(rest.end - rest.at), "\2\1", 2))
        damage(file, chunk, stop, "the file is cut short; was the disk full, or the copy interrupted?");
    else if (!closed)
        damage(file, chunk, stop, "undecodable record");
    else if (file->content == CHUNK_EVENTS && chunk->records != announced)
        damage(file, chunk, start, "the chunk announces %" PRIu64 " events, and holds %" PRIu64, announced,
               chunk->records);
    if (file->content == CHUNK_EVENTS)
        chunk->records = MIN(chunk->records, announced);
}

struct chunk chunk_check(const struct chunk_file *file, uint64_t number)
{
    uint64_t start = number * file->chunk_size;
    struct chunk chunk = {.last = start + file->chunk_size >= file->size};
    ssize_t size = chunk_load(file->path, start, file->buffer, MIN(file->chunk_size, file->size - start));
    if (size < 0)
        damage(file, &chunk, start, "%s", strerror(errno));
    else if (size < HEADER_BYTES)
        damage(file, &chunk, start, "the file is cut short; was the disk full, or the copy interrupted?");
    else if (!chunk_starts(file->buffer))
        damage(file, &chunk, start, "no chunk starts here");
    else
        check_records(file, &chunk, start, (size_t)size);
    return chunk;
}

uint64_t chunk_count_definitions(const struct chunk_file *file)
{
    uint64_t records = 0;
    for (uint64_t number = 0;; number++) {
        struct chunk chunk = chunk_check(file, number);
        records += chunk.records;
        if (chunk.damaged || chunk.last)
            return records;
    }
}

struct chunk_index chunk_read_index(const struct chunk_file *file)
{
    struct chunk_index index = {.sound = true};
    uint64_t events = 0;
    for (uint64_t start = 0; index.sound && start + HEADER_BYTES <= file->size; start += file->chunk_size) {
        uint8_t head[HEADER_BYTES + TIME_BYTES + 1] = {0};
        index.sound = chunk_load(file->path, start, head, sizeof head) >= HEADER_BYTES && chunk_starts(head);
        uint64_t first = chunk_number(head + 2, 8, head[1]), last = chunk_number(head + 10, 8, head[1]);
        index.sound &= first == events + 1 && last - events <= file->chunk_size;
        index.flushes |= head[HEADER_BYTES + TIME_BYTES] == KIND_BUFFER_FLUSH;
        events = last;
    }
    return index;
}
