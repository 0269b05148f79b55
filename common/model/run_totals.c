#include "common/model/run_totals.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct total *total_list_add(struct total_list *list)
{
    GROW_TO(list->items, list->capacity, list->count);
    list->items[list->count] = (struct total){.type = "", .name = ""};
    return &list->items[list->count++];
}

struct path_total *path_totals_add(struct path_totals *list)
{
    GROW_TO(list->items, list->capacity, list->count);
    list->items[list->count] = (struct path_total){.name = "", .parent = NONE};
    return &list->items[list->count++];
}

const char *run_totals_text(struct run_totals *run, const char *text)
{
    return arena_text(&run->arena, text, strlen(text));
}

void run_totals_doubt_time(struct run_totals *run, const char *format, ...)
{
    char reason[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (!run->time_unknown)
        run->time_unknown = run_totals_text(run, reason);
}

void run_totals_set_unit(struct run_totals *run, int64_t time_unit)
{
    const struct total_list *states = &run->lists[TOTALS_OF_STATES];
    const unsigned per_second = run->in_unit_of_trace ? (unsigned)(1000000000 / time_unit) : 1;
    run->in_unit_of_trace = false;
    run->time = (run->time + per_second / 2) / per_second;
    for (size_t i = 0; i < states->count; i++) {
        states->items[i].amount = (states->items[i].amount + per_second / 2) / per_second;
        states->items[i].inclusive = (states->items[i].inclusive + per_second / 2) / per_second;
    }
    for (size_t kind = 0; kind < WAIT_KINDS; kind++)
        run->waits[kind].time = (run->waits[kind].time + per_second / 2) / per_second;
}

void run_totals_free(struct run_totals *run)
{
    for (size_t kind = 0; kind < TOTAL_KINDS; kind++)
        free(run->lists[kind].items);
    free(run->flaws.items);
    free(run->notes.items);
    free(run->paths.items);
    arena_free(&run->arena);
}
