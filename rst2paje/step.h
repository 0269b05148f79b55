/* From one of libaky's records to events, for Akypuera's first up to format version 1. Their fields grew over
 * the years, so each is used only if it is there. The usual records are here, the others in step.c. */
#ifndef TOPAJE_RASTRO_STEP_H
#define TOPAJE_RASTRO_STEP_H

#include "rst2paje/convert.h"

enum role {
    ROLE_OTHER,
    ROLE_ENTER,
    ROLE_LEAVE,
};

/* By record type. */
extern const char *const rastro_call_names[RASTRO_TYPES];
extern const uint8_t rastro_roles[RASTRO_TYPES];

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
        reader->call_values[type] = defs_value(reader->reading->defs, MAIN_TYPE, rastro_call_names[type]) + 1;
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

/* These two return the flag of what they found, or 0. The size is the i field `low`, and the pair `high`. */
static ALWAYS_INLINE uint16_t take_size(uint64_t *size, const struct step *step, uint32_t low, uint32_t high)
{
    if (step->record.i_count <= low)
        return 0;
    *size = (uint64_t)pair_of(step, high) << 32 | step->record.i[low];
    return FLAG_SIZE;
}

static ALWAYS_INLINE uint16_t take_mark(uint64_t *mark, const struct rastro_record *record)
{
    if (!record->l_count)
        return 0;
    *mark = record->l[0];
    return FLAG_MARK;
}

static ALWAYS_INLINE void add_enter(struct step *step)
{
    const struct rastro_record *record = &step->record;
    struct event *event = add(step, EVENT_ENTER, call_value(step->reader, record->type));
    bool receives = record->type == RASTRO_MPI_Recv || record->type == RASTRO_MPI_Irecv;
    if (receives || record->type == RASTRO_MPI_Send || record->type == RASTRO_MPI_Isend)
        event->flags |= take_size(&event->state.size, step, 0, 0);
    if (!receives)
        event->flags |= take_mark(&event->state.mark, record);
    else if (record->l_count && step->file->version)
        add(step, EVENT_POST, 0)->half.request = record->l[0];
}

static ALWAYS_INLINE void add_send(struct step *step)
{
    const struct rastro_record *record = &step->record;
    struct event *event = add(step, EVENT_SEND, LINK_PTP);
    struct half *half = &event->half;
    half->peer = process_of(step->reader, record->i[0]);
    event->flags = take_size(&half->size, step, 1, 2) | take_mark(&half->mark, record);
    if (!step->file->version)
        return;
    half->tag = record->w_count == 1 ? record->w[0] : rastro_pair(record, 0);
    half->comm = rastro_pair(record, 1);
    half->request = half->mark;
    event->flags |= step->file->cancels_sends ? FLAG_TAG | FLAG_REQUEST : FLAG_TAG;
}

static ALWAYS_INLINE void add_receive(struct step *step)
{
    const struct rastro_record *record = &step->record;
    struct event *event = add(step, EVENT_RECEIVE, LINK_PTP);
    event->half.peer = process_of(step->reader, record->i[0]);
    if (!step->file->version || record->i_count < 3)
        return;
    event->half.tag = record->i[1];
    event->half.comm = record->i[2];
    if (record->l_count) {
        event->flags = FLAG_REQUEST;
        event->half.request = record->l[0];
    }
}

static ALWAYS_INLINE void add_region(struct step *step, uint32_t value)
{
    step->file->finalized = false;
    add(step, step->record.type == RASTRO_REGION_ENTER ? EVENT_ENTER : EVENT_LEAVE, value);
}

/* Returns false if the record is left to rastro_add_rare. */
static ALWAYS_INLINE bool add_common(struct step *step)
{
    uint32_t type = step->record.type;
    if (rastro_roles[type] == ROLE_LEAVE) {
        add(step, EVENT_LEAVE, call_value(step->reader, type - 1));
        if (UNLIKELY(type == RASTRO_MPI_Finalize + 1))
            step->file->finalized = true;
    } else if (rastro_roles[type] == ROLE_ENTER) {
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

void rastro_add_rare(struct step *step, const struct rastro_fields *fields);

#endif
