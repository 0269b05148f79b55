#include "otf22paje/records.h"

#include <inttypes.h>

enum {
    MARK_END_OF_CHUNK = 0,
    MARK_END_OF_BUFFER = 1,
    MARK_ATTRIBUTES = 6,
    FIRST_DEFINITION_KIND = 5,
    HEADER_BYTES = 18, /* The mark, the byte order, and the numbers of the first and the last event. */
};

/* Enter, Leave, MPI's requests, and the oldest of OpenMP's. */
const uint8_t bare_events[KINDS] = {
    [12] = 1, [13] = 1, [16] = 1, [17] = 1, [20] = 1, [21] = 1, [24] = 1, [28] = 1, [29] = 1, [30] = 1,
};

static const char cut_short[] = "the file is cut short; was the disk full, or the copy interrupted?";

bool records_open(struct records *records, struct files *files, const char *path, uint64_t size,
                  uint64_t chunk_size, size_t width)
{
    *records = (struct records){.size = size,
                                .chunk_size = chunk_size,
                                .events = path_stem(path, ".evt") >= 0,
                                .position.numbered = true};
    /* Told before the file is opened, which for a pipe would wait. */
    if (size < HEADER_BYTES) {
        diagnostics_damage(files->diagnostics, "%s: byte 0: %s", path, cut_short);
        return false;
    }
    records->input = input_open(files, path, width);
    if (!records->input)
        return false;
    records->short_until = records->input->at;
    if (input_size(records->input) >= 0)
        return true;
    diagnostics_damage(files->diagnostics, "%s: the file is gzipped; unpack it first", path);
    records_close(records);
    return false;
}

bool records_open_again(struct records *copy, const struct records *records)
{
    return records_open(copy, records->input->files, records->input->name, records->size, records->chunk_size,
                        SIZE_MAX);
}

void records_close(struct records *records)
{
    input_close(records->input);
    records->input = NULL;
}

static void seek(struct records *records, uint64_t offset)
{
    if (offset != input_offset(records->input))
        input_seek(records->input, offset);
    records->short_until = records->input->at;
}

static uint64_t left_in_chunk(const struct records *records)
{
    return records->position.chunk_end - input_offset(records->input);
}

/* Whether that many bytes are left in the chunk. They are then at hand. */
static bool have(struct records *records, uint64_t size)
{
    return size <= left_in_chunk(records) && input_fill(records->input, size) >= size;
}

static bool in_last_chunk(const struct records *records)
{
    return records->position.chunk_end >= records->size;
}

static void lose_chunk(struct records *records, uint64_t offset, const char *cause)
{
    if (!records->input->failed)
        diagnostics_damage(records->input->diagnostics, "%s: byte %" PRIu64 ": %s", records->input->name,
                           offset, cause);
    else
        records->position.chunk_end = records->size;
    records->position.in_chunk = records->position.numbered = false;
    records->short_until = records->input->at;
}

void records_reject(struct records *records, const struct record *record)
{
    uint64_t size = (uint64_t)(records->input->at - record->start);
    lose_chunk(records, input_offset(records->input) - size, "undecodable record");
}

static void start_chunk(struct records *records)
{
    struct position *position = &records->position;
    uint64_t start = position->chunk_end;
    seek(records, start);
    position->chunk_end = start + records->chunk_size;
    bool whole = have(records, HEADER_BYTES);
    const uint8_t *header = records->input->at;
    if (!whole || !chunk_starts(header)) {
        lose_chunk(records, start, whole ? "no chunk starts here" : cut_short);
        return;
    }
    position->big_endian = header[1] == ORDER_BIG;
    uint64_t before = load_number(header + 2, 8, position->big_endian) - 1;
    if (records->events && position->numbered && before != position->taken)
        input_damage(records->input, "the chunk starts with event %" PRIu64 ", where %" PRIu64 " is due",
                     before + 1, position->taken + 1);
    position->taken = before;
    position->announced = load_number(header + 10, 8, position->big_endian);
    position->in_chunk = position->numbered = true;
    records->input->at += HEADER_BYTES;
}

/* What follows the last record of a chunk. */
struct tail {
    bool padding, holds_end_mark;
};

static struct tail take_tail(struct records *records)
{
    struct input *input = records->input;
    struct tail tail = {.padding = have(records, 1)};
    for (uint8_t previous = 0; have(records, 1); previous = *input->at++) {
        tail.padding &= *input->at == MARK_END_OF_CHUNK;
        tail.holds_end_mark |= previous == MARK_END_OF_FILE && *input->at == MARK_END_OF_BUFFER;
    }
    return tail;
}

static void end_chunk(struct records *records)
{
    struct position *position = &records->position;
    struct input *input = records->input;
    uint64_t stop = input_offset(input);
    bool last = in_last_chunk(records);
    /* Junk may follow the end mark. */
    bool closed =
        last && have(records, 2) && input->at[0] == MARK_END_OF_FILE && input->at[1] == MARK_END_OF_BUFFER;
    struct tail tail = closed ? (struct tail){0} : take_tail(records);
    position->in_chunk = false;
    if (last ? !closed : !tail.padding) {
        lose_chunk(records, stop, last && !tail.holds_end_mark ? cut_short : "undecodable record");
    } else if (records->events && position->taken != position->announced) {
        char *cause = mem_printf("the chunk announces events up to %" PRIu64 ", and ends with %" PRIu64,
                                 position->announced, position->taken);
        lose_chunk(records, position->chunk_end - records->chunk_size, cause);
        free(cause);
    }
}

/* Offsets from the input's `at`, which moves when more is read. */
struct extent {
    size_t kind, fields, end;
};

/* False unless a whole record starts `from` bytes ahead. It is then at hand. */
static bool measure(struct records *records, size_t from, uint8_t least_kind, struct extent *extent)
{
    if (!have(records, from + 2) || records->input->at[from] < least_kind)
        return false;
    uint64_t size = records->input->at[from + 1];
    *extent = (struct extent){.kind = from, .fields = from + 2};
    if (records->events && bare_events[records->input->at[from]]) {
        extent->fields--;
        size = size == ALL_ONES ? 1 : 1 + size;
    } else if (size == ALL_ONES) {
        extent->fields += 8;
        if (!have(records, extent->fields))
            return false;
        size = load_number(records->input->at + from + 2, 8, records->position.big_endian);
    }
    extent->end = extent->fields + size;
    return size < records->chunk_size && have(records, extent->end);
}

static struct fields fields_of(const struct records *records, struct extent extent)
{
    const uint8_t *at = records->input->at;
    return (struct fields){at + extent.fields, at + extent.end, records->position.big_endian, false};
}

/* A writer that rewinds, or that fails to write a record, may leave a time with no event. */
static void take_times(struct records *records)
{
    struct input *input = records->input;
    for (; have(records, TIME_BYTES) && *input->at == MARK_TIME; input->at += TIME_BYTES)
        records->position.time = load_number(input->at + 1, 8, records->position.big_endian);
}

static bool take_record(struct records *records, struct record *record)
{
    struct input *input = records->input;
    struct extent list = {0}, extent;
    if (records->events) {
        take_times(records);
        if (have(records, 1) && *input->at == MARK_ATTRIBUTES && !measure(records, 0, MARK_ATTRIBUTES, &list))
            return false;
    }
    if (!measure(records, list.end, records->events ? FIRST_EVENT_KIND : FIRST_DEFINITION_KIND, &extent))
        return false;
    *record = (struct record){input->at[extent.kind], input->at, .fields = fields_of(records, extent)};
    if (list.end)
        record->attributes = fields_of(records, list);
    input->at += extent.end;
    records->position.taken++;
    return true;
}

bool records_next(struct records *records, struct record *record)
{
    struct input *input = records->input;
    while (records->position.in_chunk || !in_last_chunk(records)) {
        if (!records->position.in_chunk) {
            start_chunk(records);
        } else if (take_record(records, record)) {
            size_t at_hand = MIN((size_t)(input->end - input->at), left_in_chunk(records));
            records->short_until = input->at + (at_hand - MIN(at_hand, SHORT_RECORD_BYTES));
            return true;
        } else {
            end_chunk(records);
        }
    }
    records->short_until = input->at;
    return false;
}

void records_go_to_last_chunk(struct records *records)
{
    records->position =
        (struct position){.chunk_end = records->size - 1 - (records->size - 1) % records->chunk_size};
    records->short_until = records->input->at;
}

void records_go_to(struct records *records, const struct records *other)
{
    records->position = other->position;
    seek(records, input_offset(other->input));
}

void records_snapshot(struct records *records, struct snapshot *snapshot)
{
    SNAPSHOT(snapshot, records->position);
    input_snapshot(records->input, snapshot);
    records->short_until = records->input->at;
}

bool records_have_flush(const struct records *records)
{
    const size_t kind = HEADER_BYTES + TIME_BYTES;
    struct records heads;
    bool found = false;
    if (records->size <= records->chunk_size || !records_open_again(&heads, records))
        return false;
    for (uint64_t start = 0; !found && start < records->size; start += records->chunk_size) {
        input_seek(heads.input, start);
        found = input_fill(heads.input, kind + 1) > kind && chunk_starts(heads.input->at) &&
                heads.input->at[kind] == KIND_BUFFER_FLUSH;
    }
    records_close(&heads);
    return found;
}
