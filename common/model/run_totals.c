#include "common/model/run_totals.h"

#include <string.h>

struct total *run_totals_add(struct run_totals *run, enum total_kind kind)
{
    struct total_list *list = &run->lists[kind];
    GROW_TO(list->items, list->capacity, list->count);
    list->items[list->count] = (struct total){.type = "", .name = ""};
    return &list->items[list->count++];
}

const char *run_totals_text(struct run_totals *run, const char *text)
{
    return arena_text(&run->arena, text, strlen(text));
}

void run_totals_free(struct run_totals *run)
{
    for (size_t kind = 0; kind < TOTAL_KINDS; kind++)
        free(run->lists[kind].items);
    arena_free(&run->arena);
}
