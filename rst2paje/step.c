#include "rst2paje/step.h"

#include <inttypes.h>

enum {
    OLD_FINALIZE = 1001, /* A point, until October 2010. */
};

const char *const rastro_call_names[RASTRO_TYPES] = {
#define CALL(type, name) [type] = #name,
#include "libaky/calls.def"
#undef CALL
};

const uint8_t rastro_roles[RASTRO_TYPES] = {
#define CALL(type, name) [type] = ROLE_ENTER, [(type) + 1] = ROLE_LEAVE,
#include "libaky/calls.def"
#undef CALL
};

static void add_collective(struct step *step)
{
    const struct rastro_record *record = &step->record;
    uint32_t kind = (record->type - RASTRO_SCATTER_SEND) / 2;
    bool sends = (record->type - RASTRO_SCATTER_SEND) % 2 == 0, to_root = kind % 2, root = sends != to_root;
    struct event *event = add(step, root ? EVENT_ROOT : EVENT_MEMBER, step->reader->collective_links[kind]);
    struct group_half *group = &event->group;
    group->to_root = to_root;
    group->comm = step->file->version ? (uint64_t)rastro_pair(record, 0) + 1 : 0;
    if (root)
        group->members = record->i[0];
    else
        group->root = process_of(step->reader, record->i[0]);
    if (sends)
        event->flags = take_size(&group->size, step, 1, 1) | take_mark(&group->mark, record);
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
    double real;
    memcpy(&real, fields->values[0], sizeof real);
    add(step, EVENT_COUNTER, NONE)->sample =
        (struct sample){number_real(real), .type = defs_type(defs, TYPE_COUNTER, name)};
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
        add(step, kind, 0)->half.request = step->record.l[0];
    return step->record.l_count;
}

/* Returns false for a record that format version 1 does not have. */
static bool add_addition(struct step *step, const struct rastro_fields *fields)
{
    step->file->finalized = false;
    switch (step->record.type) {
    case RASTRO_FORMAT:
    case RASTRO_CLOCK:
    case RASTRO_COLLECTIVE:
    case RASTRO_COLLECTIVE_DONE:
    case RASTRO_SEND_DONE:
    case RASTRO_WITHDRAWN:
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
    diagnostics_named_flaw(reader->reading->diagnostics, &flaw_not_converted, name, 1);
}

void rastro_add_rare(struct step *step, const struct rastro_fields *fields)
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
