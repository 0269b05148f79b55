/* The records of libaky, from Akypuera's first to format version 1. Their fields grew over the years, so
 * each is used only if it is there. */
#include "rst2paje/convert.h"

#include <inttypes.h>

enum {
    OLD_FINALIZE = 1001,                               /* A point, until October 2010. */
    HEAD_BYTES = 12,                                   /* A header and a time. */
    EASY_BYTES = HEAD_BYTES + 8 * RASTRO_REGION_WORDS, /* The most that take_easy() loads of a record. */
    MAX_EVENTS = 2,                                    /* Of one record. */
};

static const char *const call_names[RASTRO_TYPES] = {
#define CALL(type, name) [type] = #name,
#include "libaky/calls.def"
#undef CALL
};

enum role {
    ROLE_OTHER,
    ROLE_ENTER,
    ROLE_LEAVE,
};

static const uint8_t roles[RASTRO_TYPES] = {
#define CALL(type, name) [type] = ROLE_ENTER, [(type) + 1] = ROLE_LEAVE,
#include "libaky/calls.def"
#undef CALL
};

/* A record being converted. */
struct step {
    struct rastro_reader *reader;
    struct rastro_file *file;
    struct event *out;           /* Where its events go, with room for them. */
    struct rastro_record record; /* With its time corrected. */
};

static ALWAYS_INLINE struct event *add(struct step *step, enum event_kind kind, uint32_t id)
{
    *step->out = (struct event){step->record.time, step->file->track, id, .kind = (uint8_t)kind};
    return step->out++;
}

static ALWAYS_INLINE uint32_t call_value(struct rastro_reader *reader, uint32_t type)
{
    if (UNLIKELY(!reader->call_values[type]))
        reader->call_values[type] = defs_value(reader->reading->defs, MAIN_TYPE, call_names[type]) + 1;
    return reader->call_values[type] - 1;
}

static ALWAYS_INLINE uint32_t process_of(struct rastro_reader *reader, uint32_t rank)
{
    if (UNLIKELY(rank >= reader->survey.count))
        return defs_process(reader->reading->defs, 0, rank);
    if (UNLIKELY(!reader->processes[rank]))
        reader->processes[rank] = defs_process(reader->reading->defs, 0, rank) + 1;
    return reader->processes[rank] - 1;
}

/* MPI_PROC_NULL, and long ago a wildcard, were recorded as negative ranks. */
static ALWAYS_INLINE bool has_peer(const struct rastro_record *record)
{
    return record->i_count && record->i[0] <= INT32_MAX;
}

static ALWAYS_INLINE uint32_t pair_of(const struct step *step, uint32_t n)
{
    return step->file->version ? rastro_pair(&step->record, n) : 0;
}

/* The size is the i field `low`, and the pair `high`. */
static ALWAYS_INLINE void set_size(struct event *event, const struct step *step, uint32_t low, uint32_t high)
{
    if (step->record.i_count > low) {
        event->flags |= FLAG_SIZE;
        event->size = (uint64_t)pair_of(step, high) << 32 | step->record.i[low];
    }
}

static ALWAYS_INLINE void set_mark(struct event *event, const struct rastro_record *record)
{
    if (record->l_count) {
        event->flags |= FLAG_MARK;
        event->request = record->l[0];
    }
}

static ALWAYS_INLINE void add_enter(struct step *step)
{
    const struct rastro_record *record = &step->record;
    struct event *event = add(step, EVENT_ENTER, call_value(step->reader, record->type));
    bool receives = record->type == RASTRO_MPI_Recv || record->type == RASTRO_MPI_Irecv;
    if (receives || record->type == RASTRO_MPI_Send || record->type == RASTRO_MPI_Isend)
        set_size(event, step, 0, 0);
    if (!receives)
        set_mark(event, record);
    else if (record->l_count && step->file->version)
        add(step, EVENT_POST, 0)->request = record->l[0];
}

static ALWAYS_INLINE void add_send(struct step *step)
{
    const struct rastro_record *record = &step->record;
    struct event *event = add(step, EVENT_SEND, process_of(step->reader, record->i[0]));
    set_size(event, step, 1, 2);
    set_mark(event, record);
    if (!step->file->version)
        return;
    event->tag = record->w_count == 1 ? record->w[0] : rastro_pair(record, 0);
    event->comm = rastro_pair(record, 1);
    if (UNLIKELY(step->file->cancels_sends))
        event->flags |= FLAG_REQUEST;
}

static ALWAYS_INLINE void add_receive(struct step *step)
{
    const struct rastro_record *record = &step->record;
    struct event *event = add(step, EVENT_RECEIVE, process_of(step->reader, record->i[0]));
    if (!step->file->version || record->i_count < 3)
        return;
    event->tag = record->i[1];
    event->comm = record->i[2];
    if (record->l_count) {
        event->flags = FLAG_REQUEST;
        event->request = record->l[0];
    }
}

static void add_collective(struct step *step)
{
    static const enum link_kind links[] = {LINK_1TN, LINK_NT1, LINK_1TA, LINK_AT1};
    const struct rastro_record *record = &step->record;
    enum link_kind link = links[(record->type - RASTRO_SCATTER_SEND) / 2];
    bool sends = (record->type - RASTRO_SCATTER_SEND) % 2 == 0;
    bool root = sends == (link == LINK_1TN || link == LINK_1TA);
    struct event *event =
        root ? add(step, EVENT_ROOT, 0) : add(step, EVENT_MEMBER, process_of(step->reader, record->i[0]));
    event->link = (uint8_t)link;
    event->tag = root ? record->i[0] : 0;
    event->comm = step->file->version ? (uint64_t)rastro_pair(record, 0) + 1 : 0;
    if (sends) {
        set_size(event, step, 1, 1);
        set_mark(event, record);
    }
}

static ALWAYS_INLINE void add_region(struct step *step, uint32_t value)
{
    step->file->finalized = false;
    add(step, step->record.type == RASTRO_REGION_ENTER ? EVENT_ENTER : EVENT_LEAVE, value);
}

/* A long name comes in several strings. */
static void join_strings(char *name, size_t size, const struct rastro_fields *fields)
{
    size_t length = 0;
    for (uint32_t n = 0; n < fields->count; n++) {
        const char *piece = (const char *)fields->values[n];
        size_t more = fields->codes[n] == RASTRO_S ? strnlen(piece, size - 1 - length) : 0;
        memcpy(name + length, piece, more);
        length += more;
    }
    name[length] = '\0';
}

static bool add_probe(struct step *step, const struct rastro_fields *fields)
{
    struct defs *defs = step->reader->reading->defs;
    uint32_t type = step->record.type;
    char name[LIMIT_NAME_BYTES];
    if (!fields->count || fields->codes[0] != (type == RASTRO_COUNTER ? RASTRO_D : RASTRO_S))
        return false;
    join_strings(name, sizeof name, fields);
    if (type != RASTRO_COUNTER) {
        add_region(step, defs_value(defs, MAIN_TYPE, name));
        return true;
    }
    struct event *event = add(step, EVENT_COUNTER, defs_type(defs, TYPE_COUNTER, name));
    event->flags = FLAG_REAL;
    memcpy(&event->number.real, fields->values[0], sizeof event->number.real);
    return true;
}

static void add_flush(struct step *step, enum event_kind kind)
{
    struct defs *defs = step->reader->reading->defs;
    add(step, kind, defs_flush_value(defs))->track = defs_flush_track(defs, step->file->track);
}

static bool add_request(struct step *step, enum event_kind kind)
{
    if (step->record.l_count)
        add(step, kind, 0)->request = step->record.l[0];
    return step->record.l_count;
}

/* Returns false for a record that format version 1 does not have. */
static bool add_addition(struct step *step, const struct rastro_fields *fields)
{
    step->file->finalized = false;
    switch (step->record.type) {
    case RASTRO_FORMAT:
    case RASTRO_CLOCK:
        return true;
    case RASTRO_POSTED:
        return add_request(step, EVENT_POST);
    case RASTRO_RECEIVE_CANCELLED:
        return add_request(step, EVENT_RECEIVE_CANCEL);
    case RASTRO_SEND_CANCELLED:
        return add_request(step, EVENT_SEND_CANCEL);
    case RASTRO_REGION_ENTER:
    case RASTRO_REGION_LEAVE:
    case RASTRO_COUNTER:
        return add_probe(step, fields);
    case RASTRO_FLUSH_ENTER:
    case RASTRO_FLUSH_LEAVE:
        add_flush(step, step->record.type == RASTRO_FLUSH_ENTER ? EVENT_ENTER : EVENT_LEAVE);
        return true;
    default:
        return false;
    }
}

/* A damaged file may show thousands of types, so only the first few are named. */
static void count_unknown(struct rastro_reader *reader, uint32_t type)
{
    char name[32] = "further types";
    uint32_t n = 0;
    while (n < reader->unknown_count && reader->unknown_types[n] != type)
        n++;
    if (n < RASTRO_NAMED_UNKNOWN) {
        reader->unknown_types[n] = type;
        reader->unknown_count = MAX(reader->unknown_count, n + 1);
        snprintf(name, sizeof name, "type %" PRIu32, type);
    }
    report_named_flaw(reader->reading->report, &flaw_not_converted, name, 1);
}

static void add_rare(struct step *step, const struct rastro_fields *fields)
{
    uint32_t type = step->record.type;
    bool link = type >= RASTRO_SEND && type <= RASTRO_REDUCE_RECEIVE;
    /* A rank's time runs from MPI_Init to MPI_Finalize, not from INIT to STOP, unless probes follow. */
    if (type == RASTRO_INIT || (type == RASTRO_STOP && step->file->finalized))
        return;
    if (link && has_peer(&step->record)) {
        add_collective(step);
    } else if (!step->file->version || !add_addition(step, fields)) {
        add(step, EVENT_TOUCH, 0);
        bool point = type == RASTRO_MPI_START || type == OLD_FINALIZE || type == RASTRO_STOP;
        if (!point && !(link && step->record.i_count))
            count_unknown(step->reader, type);
    }
}

/* Returns false if the record is left to add_rare. */
static ALWAYS_INLINE bool add_common(struct step *step)
{
    uint32_t type = step->record.type;
    if (roles[type] == ROLE_LEAVE) {
        add(step, EVENT_LEAVE, call_value(step->reader, type - 1));
        if (UNLIKELY(type == RASTRO_MPI_Finalize + 1))
            step->file->finalized = true;
    } else if (roles[type] == ROLE_ENTER) {
        add_enter(step);
    } else if (type == RASTRO_SEND && has_peer(&step->record)) {
        add_send(step);
    } else if (type == RASTRO_RECEIVE && has_peer(&step->record)) {
        add_receive(step);
    } else {
        return false;
    }
    return true;
}

/* These three return the record's size, or 0 if it is left to take_any(). */
static ALWAYS_INLINE size_t take_integers(struct step *step, const uint8_t *values, uint32_t l_count,
                                          uint32_t i_count, uint32_t w_count)
{
    size_t size = rastro_take_integers(&step->record, values, l_count, i_count, w_count);
    return add_common(step) ? HEAD_BYTES + size : 0;
}

static ALWAYS_INLINE size_t take_region(struct step *step, const uint8_t *name)
{
    uint32_t value, type = step->record.type;
    if ((type != RASTRO_REGION_ENTER && type != RASTRO_REGION_LEAVE) || !step->file->version)
        return 0;
    size_t size = rastro_region_value(&step->reader->regions, step->reader->reading->defs, name, &value);
    if (size)
        add_region(step, value);
    return size ? HEAD_BYTES + ((size + 3) & ~(size_t)3) : 0;
}

/* Each shape that makes up an MPI trace gets code of its own, which knows what fields there are. */
static ALWAYS_INLINE size_t take_shape(struct step *step, uint32_t shape, const uint8_t *values)
{
    if (shape == (RASTRO_LAST | RASTRO_FIELDS_NONE))
        return take_integers(step, values, 0, 0, 0);
    if (shape == (RASTRO_LAST | RASTRO_FIELDS_S))
        return take_region(step, values);
    switch (shape) {
    case RASTRO_LAST | RASTRO_FIELDS_I:
        return take_integers(step, values, 0, 1, 0);
    case RASTRO_LAST | RASTRO_FIELDS_L:
        return take_integers(step, values, 1, 0, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LI:
        return take_integers(step, values, 1, 1, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LII:
        return take_integers(step, values, 1, 2, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LIIW:
        return take_integers(step, values, 1, 2, 1);
    case RASTRO_LAST | RASTRO_FIELDS_III:
        return take_integers(step, values, 0, 3, 0);
    case RASTRO_LAST | RASTRO_FIELDS_LIII:
        return take_integers(step, values, 1, 3, 0);
    case RASTRO_FIELDS_LIIW: { /* A send with a tag and a communicator: three more w fields. */
        size_t size = rastro_load32(values) == (RASTRO_MORE_LAST | 0x5550000)
                          ? take_integers(step, values + 4, 1, 2, 4)
                          : 0;
        return size ? size + 4 : 0;
    }
    default:
        return 0;
    }
}

/* Most records: those of a usual shape that lie well inside what is at hand, on a clock of nanoseconds. */
static void take_easy(struct rastro_reader *reader, struct rastro_file *file, struct events *out, size_t want)
{
    struct input *input = file->decoder.input;
    struct step step = {reader, file, .out = out->items + out->count};
    const struct event *full = out->items + want;
    const uint64_t base = file->decoder.base;
    const struct rastro_clock clock = file->clock;
    uint8_t *at = input->at;
    for (const uint8_t *end = input->end; LIKELY(end - at >= EASY_BYTES && step.out < full);) {
        uint32_t header = rastro_load32(at);
        uint64_t offset = rastro_load64(at + 4), time = base + offset;
        if (UNLIKELY((offset | time) >> 62))
            break;
        step.record.type = header >> RASTRO_TYPE_SHIFT;
        step.record.time = rastro_clock_correct(&clock, (int64_t)time);
        size_t size = take_shape(&step, header & ((1 << RASTRO_TYPE_SHIFT) - 1), at + HEAD_BYTES);
        if (UNLIKELY(!size))
            break;
        at += size;
    }
    input->at = at;
    out->count = (size_t)(step.out - out->items);
}

/* Returns false once the file has ended. */
static bool take_any(struct rastro_reader *reader, struct rastro_file *file, struct events *out)
{
    struct step step = {reader, file, .out = out->items + out->count};
    struct rastro_fields fields;
    if (!rastro_decode(&file->decoder, &step.record, &fields))
        return rastro_file_ended(reader, file, false);
    step.record.time = rastro_clock_correct(&file->clock, step.record.time);
    if (!add_common(&step))
        add_rare(&step, &fields);
    out->count = (size_t)(step.out - out->items);
    return step.record.type != RASTRO_STOP || rastro_file_ended(reader, file, true);
}

/* Records cannot be read backwards, but the last two have no fields, and version 1 keeps to one time base. */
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
            take_easy(reader, file, out, want);
        if (out->count < want && !take_any(reader, file, out))
            return false;
    }
    return true;
}
