/* Reads a file of MPI calls. */
#include "rst2paje/translate.h"

enum {
    HEAD_BYTES = 12,                                /* A header and a time. */
    USUAL_BYTES = HEAD_BYTES + RASTRO_REGION_BYTES, /* The most that is loaded of a usual record. */
    MAX_EVENTS = 2,                                 /* Of one record. */
};

/* These return the record's size, or 0 if it is left to read_any_record(). */
static ALWAYS_INLINE size_t take_integers(struct translation *current, const uint8_t *values,
                                          uint32_t l_count, uint32_t i_count, uint32_t w_count)
{
    size_t size = rastro_take_integers(&current->record, values, l_count, i_count, w_count);
    return add_usual(current) ? HEAD_BYTES + size : 0;
}

/* The values follow a further word of field codes. */
static ALWAYS_INLINE size_t take_long(struct translation *current, const uint8_t *codes, uint32_t l_count,
                                      uint32_t i_count, uint32_t w_count)
{
    size_t size = take_integers(current, codes + 4, l_count, i_count, w_count);
    return size ? size + 4 : 0;
}

static ALWAYS_INLINE size_t take_region(struct translation *current, const uint8_t *name)
{
    uint32_t value, type = current->record.type;
    if ((type != RASTRO_REGION_ENTER && type != RASTRO_REGION_LEAVE) || !current->file->version)
        return 0;
    size_t size =
        rastro_region_value(&current->reader->regions, current->reader->reading->defs, name, &value);
    if (size)
        add_region(current, value);
    return size ? HEAD_BYTES + ((size + 3) & ~(size_t)3) : 0;
}

/* Each shape that makes up an MPI trace gets code of its own, which knows what fields there are. */
static ALWAYS_INLINE size_t take_shape(struct translation *current, uint32_t shape, const uint8_t *values)
{
    if (shape == (RASTRO_LAST | RASTRO_FIELDS_NONE))
        return take_integers(current, values, 0, 0, 0);
    if (shape == (RASTRO_LAST | RASTRO_FIELDS_WW))
        return take_integers(current, values, 0, 0, 2);
    if (shape == (RASTRO_LAST | RASTRO_FIELDS_S))
        return take_region(current, values);
    switch (shape) {
    case RASTRO_LAST | RASTRO_FIELDS_I:
        return take_integers(current, values, 0, 1, 0);
    case RASTRO_LAST | RASTRO_FIELDS_L:
        return take_integers(current, values, 1, 0, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LI:
        return take_integers(current, values, 1, 1, 0);
    case RASTRO_LAST | RASTRO_FIELDS_IWW:
        return take_integers(current, values, 0, 1, 2);
    case RASTRO_LAST | RASTRO_FIELDS_LWW:
        return take_integers(current, values, 1, 0, 2);
    case RASTRO_LAST | RASTRO_FIELDS_LIWW:
        return take_integers(current, values, 1, 1, 2);
    case RASTRO_LAST | RASTRO_FIELDS_LII:
        return take_integers(current, values, 1, 2, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LIIW:
        return take_integers(current, values, 1, 2, 1);
    case RASTRO_LAST | RASTRO_FIELDS_III:
        return take_integers(current, values, 0, 3, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LIII:
        return take_integers(current, values, 1, 3, 0);
    case RASTRO_FIELDS_LIIW: /* A send with a tag and a communicator: three more w fields. */
        return rastro_load32(values) == (RASTRO_MORE_LAST | 0x5550000) ? take_long(current, values, 1, 2, 4)
                                                                       : 0;
    case RASTRO_FIELDS_LLLI: /* A blocking collective: one more i field and two w fields. */
        return rastro_load32(values) == (RASTRO_MORE_LAST | 0x7550000) ? take_long(current, values, 3, 2, 2)
                                                                       : 0;
    default:
        return 0;
    }
}

/* Most records: those of a usual shape that lie well inside what is at hand, on a clock of nanoseconds. */
static void read_usual_records(struct rastro_reader *reader, struct rastro_file *file, struct events *out,
                               size_t want)
{
    struct input *input = file->decoder.input;
    struct translation current = {reader, file, .out = out->items + out->count};
    const struct event *full = out->items + want;
    const uint64_t base = file->decoder.base;
    const struct rastro_clock clock = file->clock;
    uint8_t *at = input->at;
    for (const uint8_t *end = input->end; LIKELY(end - at >= USUAL_BYTES && current.out < full);) {
        uint32_t header = rastro_load32(at);
        uint64_t offset = rastro_load64(at + 4), time = base + offset;
        if (UNLIKELY((offset | time) >> 62))
            break;
        current.record.type = header >> RASTRO_TYPE_SHIFT;
        current.record.time = rastro_clock_correct(&clock, (int64_t)time);
        size_t size = take_shape(&current, header & ((1 << RASTRO_TYPE_SHIFT) - 1), at + HEAD_BYTES);
        if (UNLIKELY(!size))
            break;
        at += size;
    }
    input->at = at;
    out->count = (size_t)(current.out - out->items);
}

/* Returns false once the file has ended. */
static bool read_any_record(struct rastro_reader *reader, struct rastro_file *file, struct events *out)
{
    struct translation current = {reader, file, .out = out->items + out->count};
    struct rastro_fields fields;
    if (!rastro_decode(&file->decoder, &current.record, &fields))
        return rastro_file_ended(file, false);
    current.record.time = rastro_clock_correct(&file->clock, current.record.time);
    if (!add_usual(&current))
        rastro_add_unusual(&current, &fields);
    out->count = (size_t)(current.out - out->items);
    return current.record.type != RASTRO_STOP || rastro_file_ended(file, true);
}

/* Records cannot be read backwards, but the last two have no fields, and libaky keeps to one time base. */
bool rastro_last_mpi_time(struct rastro_file *file, int64_t *time)
{
    struct input *input = file->decoder.input;
    const size_t tail = (size_t)2 * HEAD_BYTES;
    int64_t size = input && file->version ? input_size(input) : -1;
    if (size < (int64_t)tail)
        return false;
    uint64_t reached = input_offset(input);
    input_seek(input, (uint64_t)size - tail);
    bool stopped = input_fill(input, tail) >= tail &&
                   rastro_load32(input->at + HEAD_BYTES) == RASTRO_HEADER(RASTRO_STOP, RASTRO_FIELDS_NONE);
    if (stopped && rastro_load32(input->at) != RASTRO_HEADER(RASTRO_MPI_Finalize + 1, RASTRO_FIELDS_NONE))
        input->at += HEAD_BYTES;
    uint64_t offset = stopped ? rastro_load64(input->at + 4) : 0, last = file->decoder.base + offset;
    input_seek(input, reached);
    if (!stopped || file->decoder.rate != RASTRO_NANOSECONDS || (offset | last) >> 62)
        return false;
    *time = rastro_clock_correct(&file->clock, (int64_t)last);
    return true;
}

bool rastro_read_mpi(struct rastro_reader *reader, struct rastro_file *file, struct events *out, size_t want)
{
    events_room(out, want + MAX_EVENTS);
    while (out->count < want) {
        if (file->decoder.rate == RASTRO_NANOSECONDS)
            read_usual_records(reader, file, out, want);
        if (out->count < want && !read_any_record(reader, file, out))
            return false;
    }
    return true;
}
