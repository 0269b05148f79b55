#include "rst2paje/translate.h"

#include <inttypes.h>
#include <limits.h>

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

/* Before version 2, the link record is all that tells a collective's root. Version 1 adds the communicator,
 * whose members are known only if it is the world. */
static void await_collective_end(struct translation *current, uint32_t call, uint32_t root)
{
    struct rastro_file *file = current->file;
    if (file->version >= 2)
        return;
    file->calls.awaited = call + 1;
    file->calls.root = root;
    file->calls.comm = pair_of(current, 0);
    file->calls.members = file->calls.comm ? 0 : file->ranks;
}

static void add_awaited_leave(struct translation *current)
{
    struct rastro_calls *calls = &current->file->calls;
    uint32_t call = calls->awaited - 1;
    calls->awaited = 0;
    if (send_blocks(call))
        add(current, EVENT_SEND_DONE, 0)->half.request = calls->mark;
    else
        add(current, collective_kind(current), 0)->collective =
            (struct collective){.comm = calls->comm,
                                .members = calls->members,
                                .root = calls->root,
                                .operation = operation_of(current->reader, call)};
    add_leave(current);
}

static void add_rooted_link(struct translation *current)
{
    static const uint32_t calls[] = {RASTRO_MPI_Scatter, RASTRO_MPI_Gather, RASTRO_MPI_Bcast,
                                     RASTRO_MPI_Reduce};
    const struct rastro_record *record = &current->record;
    uint32_t kind = (record->type - RASTRO_SCATTER_SEND) / 2;
    bool sends = (record->type - RASTRO_SCATTER_SEND) % 2 == 0, to_root = kind % 2, root = sends != to_root;
    struct event *event =
        add(current, root ? EVENT_ROOT : EVENT_MEMBER, current->reader->collective_links[kind]);
    struct group_half *group = &event->group;
    group->to_root = to_root;
    group->comm = current->file->version ? (uint64_t)rastro_pair(record, 0) + 1 : 0;
    if (root)
        group->members = record->i[0];
    else
        group->root = process_of(current->reader, record->i[0]);
    if (sends)
        event->flags = take_size(&group->size, current, 1, 1) | take_mark(&group->mark, record);
    uint32_t own = track_at(current->reader->reading->defs, current->file->track)->process;
    await_collective_end(current, calls[kind], root ? own : group->root);
}

/* A long name comes in several strings. */
static void join_strings(char *name, size_t size, const struct rastro_fields *fields, uint32_t first)
{
    size_t length = 0;
    for (uint32_t n = first; n < fields->count; n++) {
        const char *piece = (const char *)fields->values[n];
        size_t more = fields->codes[n] == RASTRO_S ? strnlen(piece, size - 1 - length) : 0;
        memcpy(name + length, piece, more);
        length += more;
    }
    name[length] = '\0';
}

static bool add_probe(struct translation *current, const struct rastro_fields *fields)
{
    struct defs *defs = current->reader->reading->defs;
    uint32_t type = current->record.type;
    char name[LIMIT_NAME_BYTES];
    if (!fields->count || fields->codes[0] != (type == RASTRO_COUNTER ? RASTRO_D : RASTRO_S))
        return false;
    join_strings(name, sizeof name, fields, 0);
    if (type != RASTRO_COUNTER) {
        add_region(current, defs_value(defs, MAIN_TYPE, name));
        return true;
    }
    double real;
    memcpy(&real, fields->values[0], sizeof real);
    add(current, EVENT_COUNTER, NONE)->sample =
        (struct sample){number_real(real), .type = defs_type(defs, TYPE_COUNTER, name)};
    return true;
}

static bool define_module(struct translation *current, const struct rastro_fields *fields)
{
    const uint32_t build_id = 3;
    char path[PATH_MAX];
    if (fields->count <= build_id || fields->codes[build_id] != RASTRO_S)
        return false;
    join_strings(path, sizeof path, fields, build_id + 1);
    return rastro_define_module(&current->reader->sites, &current->file->numbers, &current->record,
                                (const char *)fields->values[build_id], path);
}

static void add_flush(struct translation *current, enum event_kind kind)
{
    struct defs *defs = current->reader->reading->defs;
    add(current, kind, defs_flush_value(defs))->track = defs_flush_track(defs, current->file->track);
}

static bool add_request(struct translation *current, enum event_kind kind)
{
    if (current->record.l_count)
        add(current, kind, 0)->half.request = current->record.l[0];
    return current->record.l_count;
}

static bool add_collective_done(struct translation *current)
{
    if (!current->record.l_count)
        return false;
    bool needed = collective_kind(current) == EVENT_COLLECTIVE;
    struct event *event = add(current, needed ? EVENT_COLLECTIVE_DONE : EVENT_TOUCH, 0);
    event->flags = FLAG_REQUEST;
    event->collective.request = (uint32_t)current->record.l[0];
    return true;
}

/* Returns false for a record that the file's format version does not have. */
static bool add_libaky_record(struct translation *current, const struct rastro_fields *fields)
{
    current->file->calls.finalized = false;
    switch (current->record.type) {
    case RASTRO_FORMAT:
    case RASTRO_CLOCK:
        return true;
    case RASTRO_COLLECTIVE_DONE:
        return current->file->version >= 2 && add_collective_done(current);
    case RASTRO_WITHDRAWN:
        return current->file->version >= 2;
    case RASTRO_MODULE:
        return current->file->version >= 3 && define_module(current, fields);
    case RASTRO_SITE:
        return current->file->version >= 3 &&
               rastro_define_site(&current->reader->sites, &current->file->numbers, &current->record);
    case RASTRO_POSTED:
        return add_request(current, EVENT_POST);
    case RASTRO_RECEIVE_CANCELLED:
        return add_request(current, EVENT_RECEIVE_CANCEL);
    case RASTRO_SEND_CANCELLED:
        return add_request(current, EVENT_SEND_CANCEL);
    case RASTRO_REGION_ENTER:
    case RASTRO_REGION_LEAVE:
    case RASTRO_COUNTER:
        return add_probe(current, fields);
    case RASTRO_FLUSH_ENTER:
    case RASTRO_FLUSH_LEAVE:
        add_flush(current, current->record.type == RASTRO_FLUSH_ENTER ? EVENT_ENTER : EVENT_LEAVE);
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

void rastro_add_unusual(struct translation *current, const struct rastro_fields *fields)
{
    uint32_t type = current->record.type;
    bool link = type >= RASTRO_SEND && type <= RASTRO_REDUCE_RECEIVE;
    /* A rank's time runs from MPI_Init to MPI_Finalize, not from INIT to STOP, unless probes follow. */
    if (type == RASTRO_INIT || (type == RASTRO_STOP && current->file->calls.finalized))
        return;
    if (rastro_roles[type] == ROLE_LEAVE) {
        add_awaited_leave(current);
    } else if (link && has_peer(&current->record)) {
        add_rooted_link(current);
    } else if (!current->file->version || !add_libaky_record(current, fields)) {
        add(current, EVENT_TOUCH, 0);
        bool point = type == RASTRO_MPI_START || type == OLD_FINALIZE || type == RASTRO_STOP;
        if (!point && !(link && current->record.i_count))
            count_unknown(current->reader, type);
    }
}
