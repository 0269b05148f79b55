#include "paraver2paje/operations.h"

static uint64_t communicator_number(uint64_t application, uint64_t id)
{
    return application << 32 ^ id;
}

/* Takes the next field of a line. A member may be -1. */
static bool next_field(const char **text, uint64_t *field)
{
    if (!scan_literal(text, ":"))
        return false;
    bool negative = scan_literal(text, "-"), found = scan_unsigned(text, field);
    *field = negative ? 0 : *field;
    return found;
}

void operations_declare(struct defs *defs, const struct objects *objects, const char *text)
{
    uint64_t application, id, size, task;
    if (defs->sealed || !next_field(&text, &application) || !next_field(&text, &id) ||
        !next_field(&text, &size))
        return;
    uint32_t *processes = NULL;
    size_t count = 0, capacity = 0;
    for (; count < size && next_field(&text, &task); count++) {
        uint32_t timeline = objects_find(objects, (uint64_t[]){application, task, 1});
        GROW_TO(processes, capacity, count);
        processes[count] = timeline == NONE ? NONE : track_at(defs, timeline)->process;
    }
    struct communicators *all = &defs->communicators;
    if (count == size)
        communicators_add(all, (struct communicator){communicator_number(application - 1, id),
                                                     .group = communicators_group(all, processes, count)});
    free(processes);
}

/* Extrae gives each side an id and a line of its own, with that side's group, its leader and the other
 * leader. */
void operations_declare_inter(struct operations *operations, struct defs *defs, const char *text)
{
    enum {
        APPLICATION,
        ID,
        GROUP,
        LEADER,
        PEER_GROUP,
        OTHER_LEADER,
        FIELDS
    };
    uint64_t fields[FIELDS];
    for (size_t i = 0; i < FIELDS; i++)
        if (!next_field(&text, &fields[i]))
            return;
    uint64_t application = fields[APPLICATION] - 1;
    struct key own = {application, fields[LEADER], fields[OTHER_LEADER]},
               other = {application, fields[OTHER_LEADER], fields[LEADER]};
    uint64_t first_side = map_take(&operations->lone_sides, other);
    if (first_side == MAP_ABSENT) {
        map_set(&operations->lone_sides, own, (fields[ID] & INT32_MAX) << 32 | (uint32_t)fields[GROUP]);
        return;
    }
    struct communicators *all = &defs->communicators;
    const struct communicator *first =
        communicators_find(all, communicator_number(application, (uint32_t)first_side));
    const struct communicator *second =
        communicators_find(all, communicator_number(application, fields[GROUP]));
    uint64_t number = communicator_number(application, first_side >> 32);
    map_set(&operations->aliases, (struct key){application, fields[ID], 0}, first_side >> 32);
    if (first && second && !defs->sealed)
        communicators_add(all, (struct communicator){number, NULL, first->group, second->group});
}

static void take_argument(struct operations *operations, const struct defs *defs, uint64_t type,
                          uint64_t value)
{
    struct collective_call *call = &operations->call;
    struct collective *collective = &call->event.collective;
    uint32_t process = track_at(defs, call->timeline)->process;
    if (type == EXTRAE_COMMUNICATOR) {
        uint64_t application = process_at(defs, process)->application;
        uint64_t alias = map_get(&operations->aliases, (struct key){application, value, 0});
        collective->comm = communicator_number(application, alias == MAP_ABSENT ? value : alias);
        const struct communicator *communicator = communicators_find(&defs->communicators, collective->comm);
        collective->members = communicator ? communicator_size(communicator) : 0;
        collective->inter = communicator && communicator->second;
        call->has_comm = true;
    } else if (type == EXTRAE_IS_ROOT) {
        collective->root = value ? process : NONE;
    } else {
        *(type == EXTRAE_BYTES_SENT ? &collective->sent : &collective->received) = value;
        call->event.flags = FLAG_SIZE;
    }
}

void operations_take(struct operations *operations, struct types *types, uint32_t timeline, int64_t time,
                     struct event_type *type, uint64_t value, struct events *out)
{
    struct collective_call *call = &operations->call;
    bool is_call = type->number == EXTRAE_COLLECTIVE;
    while (call->begun &&
           call->seen < out->count) /* The first reading must split calls as the second does. */
        call->begun = out->items[call->seen++].time == call->event.time;
    if (!call->begun || call->timeline != timeline || (is_call && call->has_call))
        *call = (struct collective_call){
            {.time = time, .value = NONE, .kind = EVENT_COLLECTIVE, .collective.root = NONE},
            timeline,
            .begun = true,
            .seen = out->count};
    if (!is_call) {
        take_argument(operations, types->defs, type->number, value);
    } else if (value) {
        call->has_call = true;
        call->event.track = types_track(types, type, timeline);
        call->event.value = types_value(types, type, value, false);
        struct mpi_call named = value_at(types->defs, call->event.value)->call;
        call->event.collective.operation = named.operation;
        call->event.collective.nonblocking = named.nonblocking;
    }
    if (call->place) {
        out->items[call->place - 1] = call->event;
    } else if (call->has_call && call->has_comm) {
        events_copy(out, &call->event);
        call->place = out->count;
    }
}

bool operations_pending(const struct operations *operations, const struct defs *defs,
                        const struct events *out)
{
    const struct collective_call *call = &operations->call;
    const struct event *last = &out->items[out->count - 1];
    return call->begun && last->time == call->event.time &&
           track_at(defs, last->track)->owner == call->timeline;
}
