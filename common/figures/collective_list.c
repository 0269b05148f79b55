#include "common/figures/collective_list.h"

#include <ctype.h>
#include <stdio.h>

/* Several state types may show the same calls, so the one that shows most counts. */
static void count_states(const struct activity *activity, uint64_t most[OPERATIONS][2])
{
    struct map by_type = {0};
    for (uint32_t id = 0; id < activity->call_capacity; id++) {
        if (!activity->calls[id])
            continue;
        const struct value *value = value_at(activity->writing->defs, id);
        enum operation operation = value->call.operation;
        bool nonblocking = value->call.nonblocking;
        if (operation == OPERATION_OTHER)
            continue;
        struct key key = {value->type, operation, nonblocking};
        uint64_t before = map_get(&by_type, key);
        uint64_t calls = activity->calls[id] + (before == MAP_ABSENT ? 0 : before);
        map_set(&by_type, key, calls);
        most[operation][nonblocking] = MAX(most[operation][nonblocking], calls);
    }
    map_free(&by_type);
}

static void name_row(struct collective_row *row, enum operation operation, bool nonblocking)
{
    const char *name = operation_names[operation];
    if (!nonblocking)
        snprintf(row->name, sizeof row->name, "%s", name);
    else if (operation == OPERATION_OTHER)
        snprintf(row->name, sizeof row->name, "other_nonblocking");
    else
        snprintf(row->name, sizeof row->name, "I%c%s", tolower((unsigned char)name[0]), name + 1);
}

struct collective_list collective_list_of(const struct activity *activity)
{
    struct collective_list list = {0};
    uint64_t states[OPERATIONS][2] = {{0}};
    count_states(activity, states);
    for (enum operation operation = 0; operation < OPERATIONS; operation++) {
        for (size_t nonblocking = 0; nonblocking < 2; nonblocking++) {
            struct collective_total total = activity->collectives[operation][nonblocking];
            total.calls = MAX(total.calls, states[operation][nonblocking]);
            if (!total.calls)
                continue;
            list.rows[list.count].total = total;
            name_row(&list.rows[list.count++], operation, nonblocking);
        }
    }
    return list;
}
