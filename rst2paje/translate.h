/* From one of libaky's records to events, from Akypuera's first up to today's. Their fields grew over
 * the years, so each is used only if it is there. The usual records are here, the others in translate.c. */
#ifndef TOPAJE_RASTRO_TRANSLATE_H
#define TOPAJE_RASTRO_TRANSLATE_H

#include "common/model/collective.h"
#include "rst2paje/reader.h"

enum role {
    ROLE_OTHER,
    ROLE_ENTER,
    ROLE_LEAVE,
};

/* By record type. */
extern const char *const rastro_call_names[RASTRO_TYPES];
extern const uint8_t rastro_roles[RASTRO_TYPES];

/* A record being converted. */
struct translation {
    struct rastro_reader *reader;
    struct rastro_file *file;
    struct event *out;           /* Where its events go, with room for them. */
    struct rastro_record record; /* With its time corrected. */
};

static ALWAYS_INLINE struct event *add(struct translation *current, enum event_kind kind, uint32_t id)
{
    *current->out = (struct event){current->record.time, current->file->track, id, .kind = (uint8_t)kind};
    return current->out++;
}

static ALWAYS_INLINE uint32_t call_value(struct rastro_reader *reader, uint32_t type)
{
    if (UNLIKELY(!reader->call_values[type]))
        reader->call_values[type] = defs_value(reader->reading->defs, MAIN_TYPE, rastro_call_names[type]) + 1;
    return reader->call_values[type] - 1;
}

static ALWAYS_INLINE uint32_t process_of(struct rastro_reader *reader, uint32_t rank)
{
    if (UNLIKELY(rank >= reader->trace.count))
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

static ALWAYS_INLINE uint32_t pair_of(const struct translation *current, uint32_t n)
{
    return current->file->version ? rastro_pair(&current->record, n) : 0;
}

/* These two return the flag of what they found, or 0. The size is the i field `low`, and the pair `high`. */
static ALWAYS_INLINE uint16_t take_size(uint64_t *size, const struct translation *current, uint32_t low,
                                        uint32_t high)
{
    if (current->record.i_count <= low)
        return 0;
    *size = (uint64_t)pair_of(current, high) << 32 | current->record.i[low];
    return FLAG_SIZE;
}

static ALWAYS_INLINE uint16_t take_mark(uint64_t *mark, const struct rastro_record *record)
{
    if (!record->l_count)
        return 0;
    *mark = record->l[0];
    return FLAG_MARK;
}

static ALWAYS_INLINE void add_enter(struct translation *current)
{
    const struct rastro_record *record = &current->record;
    struct event *event = add(current, EVENT_ENTER, call_value(current->reader, record->type));
    current->file->calls.entered = record->type;
    bool receives = record->type == RASTRO_MPI_Recv || record->type == RASTRO_MPI_Irecv;
    bool has_site = current->file->version >= 3;
    if (has_site) {
        event->state.site =
            rastro_site(&current->reader->sites, &current->file->numbers, rastro_pair(record, 0));
        event->flags = event->state.site != NO_SITE ? FLAG_SITE : 0;
    }
    if (receives || record->type == RASTRO_MPI_Send || record->type == RASTRO_MPI_Isend)
        event->flags |= take_size(&event->state.size, current, 0, has_site);
    if (!receives)
        event->flags |= take_mark(&event->state.mark, record);
    else if (record->l_count && current->file->version)
        add(current, EVENT_POST, 0)->half.request = record->l[0];
}

static ALWAYS_INLINE bool send_blocks(uint32_t call)
{
    return call == RASTRO_MPI_Send || call == RASTRO_MPI_Sendrecv || call == RASTRO_MPI_Ssend ||
           call == RASTRO_MPI_Bsend || call == RASTRO_MPI_Rsend || call == RASTRO_MPI_Sendrecv_replace;
}

/* Whether a send has a request: one whose end is recorded, or one that may turn out to be cancelled. */
static ALWAYS_INLINE bool opens_request(struct rastro_file *file, uint64_t mark)
{
    if (file->version < 2)
        return file->cancels_sends;
    if (!send_blocks(file->calls.entered))
        return true;
    if (UNLIKELY(file->cancels_sends)) {
        file->calls.awaited = file->calls.entered + 1;
        file->calls.mark = mark;
    }
    return file->cancels_sends;
}

static ALWAYS_INLINE void add_send(struct translation *current)
{
    const struct rastro_record *record = &current->record;
    struct event *event = add(current, EVENT_SEND, LINK_PTP);
    struct half *half = &event->half;
    half->peer = process_of(current->reader, record->i[0]);
    event->flags = take_size(&half->size, current, 1, 2) | take_mark(&half->mark, record);
    if (!current->file->version)
        return;
    half->tag = record->w_count == 1 ? record->w[0] : rastro_pair(record, 0);
    half->comm = rastro_pair(record, 1);
    half->request = half->mark;
    event->flags |= opens_request(current->file, half->mark) ? FLAG_TAG | FLAG_REQUEST : FLAG_TAG;
}

static ALWAYS_INLINE void add_receive(struct translation *current)
{
    const struct rastro_record *record = &current->record;
    struct event *event = add(current, EVENT_RECEIVE, LINK_PTP);
    event->half.peer = process_of(current->reader, record->i[0]);
    if (!current->file->version || record->i_count < 3)
        return;
    event->half.tag = record->i[1];
    event->half.comm = record->i[2];
    if (record->l_count) {
        event->flags = FLAG_REQUEST;
        event->half.request = record->l[0];
    }
}

static ALWAYS_INLINE uint8_t operation_of(struct rastro_reader *reader, uint32_t call)
{
    if (UNLIKELY(call >= RASTRO_TYPES || !rastro_call_names[call]))
        return OPERATION_OTHER;
    if (UNLIKELY(!reader->operations[call]))
        reader->operations[call] = (uint8_t)(mpi_call_named(rastro_call_names[call]).operation + 1);
    return (uint8_t)(reader->operations[call] - 1);
}

static ALWAYS_INLINE bool is_collective(const struct translation *current)
{
    const struct rastro_record *record = &current->record;
    return record->type == RASTRO_COLLECTIVE && record->l_count >= 3 && record->i_count >= 2 &&
           record->w_count >= 2 && current->file->version >= 2;
}

/* An index serves any needs, so they must not change the number of events. */
static ALWAYS_INLINE enum event_kind collective_kind(const struct translation *current)
{
    return current->reader->reading->needs & NEED_COLLECTIVES ? EVENT_COLLECTIVE : EVENT_TOUCH;
}

static ALWAYS_INLINE void add_collective(struct translation *current)
{
    const struct rastro_record *record = &current->record;
    struct event *event = add(current, collective_kind(current), 0);
    bool nonblocking = record->l_count > 3;
    event->flags = nonblocking ? FLAG_SIZE | FLAG_REQUEST : FLAG_SIZE;
    event->collective = (struct collective){
        .comm = record->l[0],
        .sent = record->l[1],
        .received = record->l[2],
        .members = record->i[0],
        .root = record->i[1] > INT32_MAX ? NONE : process_of(current->reader, record->i[1]),
        .request = nonblocking ? (uint32_t)record->l[3] : 0,
        .operation = operation_of(current->reader, record->w[0]),
        .nonblocking = nonblocking,
        .inter = record->w[1] & RASTRO_COLLECTIVE_INTER,
    };
}

static ALWAYS_INLINE void add_leave(struct translation *current)
{
    add(current, EVENT_LEAVE, call_value(current->reader, current->record.type - 1));
    current->file->calls.entered = 0;
    if (UNLIKELY(current->record.type == RASTRO_MPI_Finalize + 1))
        current->file->calls.finalized = true;
}

static ALWAYS_INLINE void add_region(struct translation *current, uint32_t value)
{
    current->file->calls.finalized = false;
    add(current, current->record.type == RASTRO_REGION_ENTER ? EVENT_ENTER : EVENT_LEAVE, value);
}

/* Returns false if the record is left to rastro_add_unusual. */
static ALWAYS_INLINE bool add_usual(struct translation *current)
{
    uint32_t type = current->record.type;
    if (rastro_roles[type] == ROLE_LEAVE) {
        if (UNLIKELY(type == current->file->calls.awaited))
            return false;
        add_leave(current);
    } else if (rastro_roles[type] == ROLE_ENTER) {
        add_enter(current);
    } else if (type == RASTRO_SEND && has_peer(&current->record)) {
        add_send(current);
    } else if (type == RASTRO_RECEIVE && has_peer(&current->record)) {
        add_receive(current);
    } else if (type == RASTRO_SEND_DONE && current->record.l_count && current->file->version >= 2) {
        add(current, EVENT_SEND_DONE, 0)->half.request = current->record.l[0];
    } else if (is_collective(current)) {
        add_collective(current);
    } else {
        return false;
    }
    return true;
}

void rastro_add_unusual(struct translation *current, const struct rastro_fields *fields);

#endif
