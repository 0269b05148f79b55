#include "common/figures/collective_list.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Like operation_of_call(), but it knows MPI_Ibcast too. */
static enum operation operation_of_any_call(const char *name, bool *nonblocking)
{
    const size_t prefix = strlen("MPI_I");
    enum operation operation = operation_of_call(name);
    size_t length = name_mpi_call(&name, strlen(name));
    *nonblocking = length > prefix && toupper((unsigned char)name[prefix - 1]) == 'I';
    if (*nonblocking) {
        char *blocking = mem_printf("MPI_%.*s", (int)(length - prefix), name + prefix);
        operation = operation_of_call(blocking);
        free(blocking);
    }
    return operation;
}

/* Several state types may show the same calls, so the one that shows most counts. */
static void count_states(const struct activity *activity, uint64_t most[OPERATIONS][2])
{
    struct map by_type = {0};
    for (uint32_t id = 0; id < activity->call_capacity; id++) {
        if (!activity->calls[id])
            continue;
        const struct value *value = value_at(activity->writing->defs, id);
        bool nonblocking;
        enum operation operation = operation_of_any_call(name_without_pmpi(value->name), &nonblocking);
        if (operation == OPERATIONS)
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
