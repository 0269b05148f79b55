#include "paraver2paje/operations.h"

#include <stdio.h>
#include <string.h>

#include "common/model/collective.h"

bool operations_declare(struct operations *operations, const char *text)
{
    uint64_t fields[3]; /* Application, id, size. */
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!scan_literal(&text, ":") || !scan_unsigned(&text, &fields[i]))
            return false;
    map_set(&operations->sizes, (struct key){fields[0] - 1, fields[1], 0}, MIN(fields[2], UINT32_MAX));
    return true;
}

static void set_operation(struct collective *collective, const char *call)
{
    enum operation operation = operation_of_call(call);
    collective->nonblocking = !strncasecmp(call, "MPI_I", 5);
    if (collective->nonblocking) {
        char blocking[64];
        snprintf(blocking, sizeof blocking, "MPI_%s", call + 5);
        operation = operation_of_call(blocking);
    }
    collective->operation = (uint8_t)MIN(operation, OPERATION_OTHER);
}

static void take_argument(struct operations *operations, const struct defs *defs, uint64_t type,
                          uint64_t value)
{
    struct collective_call *call = &operations->call;
    struct collective *collective = &call->event.collective;
    uint32_t process = track_at(defs, call->timeline)->process;
    if (type == EXTRAE_COMMUNICATOR) {
        uint64_t application = process_at(defs, process)->application;
        uint64_t size = map_get(&operations->sizes, (struct key){application, value, 0});
        collective->comm = application << 32 ^ value;
        collective->members = size == MAP_ABSENT ? 0 : (uint32_t)size;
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
        set_operation(&call->event.collective, value_at(types->defs, call->event.value)->name);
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
