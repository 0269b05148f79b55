/* The names of containers, types and values as cells, each quoted once. */
#ifndef TOPAJE_TABLES_NAME_CELLS_H
#define TOPAJE_TABLES_NAME_CELLS_H

#include "common/write/digits.h"
#include "common/write/tables/sheet.h"

enum {
    SHORT_NAME = 32,
    LONG_NAME = OUTPUT_ROOM / 8, /* The names of a row fit in the output's room, if none is longer. */
};

/* A name as a cell and the comma after it, in at least SHORT_NAME bytes. */
struct quoted {
    const char *text;
    uint32_t length;
    unsigned kind;
};

struct quoted_list {
    struct quoted *items;
    size_t capacity;
};

/* Starts zeroed, apart from `layout`. */
struct name_cells {
    struct layout *layout;
    struct quoted_list track_containers, types, values, sites;
    struct arena arena;
    struct buffer scratch;
};

static inline struct quoted name_cell(struct name_cells *names, const char *name)
{
    struct buffer *scratch = &names->scratch;
    scratch->size = 0;
    quote_cell(scratch, name, strlen(name));
    buffer_add(scratch, ",", 1);
    char *text = arena_zeroed(&names->arena, MAX(scratch->size, SHORT_NAME));
    return (struct quoted){memcpy(text, scratch->bytes, scratch->size), (uint32_t)scratch->size,
                           kind_of_cell(scratch->bytes, scratch->size - 1)};
}

static inline struct quoted *quoted_entry(struct quoted_list *list, uint32_t id)
{
    GROW_TO(list->items, list->capacity, id);
    return &list->items[id];
}

static inline struct quoted container_cell(struct name_cells *names, uint32_t track)
{
    struct quoted *cell = quoted_entry(&names->track_containers, track);
    if (UNLIKELY(!cell->text)) {
        uint32_t container = layout_place(names->layout, track);
        *cell = name_cell(names, names->layout->containers[container].name);
    }
    return *cell;
}

static inline struct quoted type_cell(struct name_cells *names, uint32_t type)
{
    struct quoted *cell = quoted_entry(&names->types, type);
    return LIKELY(cell->text) ? *cell : (*cell = name_cell(names, type_at(names->layout->defs, type)->name));
}

static inline struct quoted value_cell(struct name_cells *names, uint32_t value)
{
    struct quoted *cell = quoted_entry(&names->values, value);
    return LIKELY(cell->text) ? *cell
                              : (*cell = name_cell(names, value_at(names->layout->defs, value)->name));
}

static inline char *put_name(struct sheet *sheet, unsigned column, char *at, struct quoted name)
{
    sheet_note(sheet, column, name.kind);
    if (LIKELY(name.length <= SHORT_NAME))
        return (char *)memcpy(at, name.text, SHORT_NAME) + name.length;
    if (name.length <= LONG_NAME)
        return mempcpy(at, name.text, name.length);
    sheet->row = NULL;
    sheet->output->at = at;
    output_bytes(sheet->output, name.text, name.length);
    return output_room(sheet->output);
}

static inline char *put_comma(char *at)
{
    *at = ',';
    return at + 1;
}

static inline char *put_figure(struct sheet *sheet, unsigned column, char *at, struct number number)
{
    sheet_note(sheet, column, kind_of_number(number));
    return put_number(at, number);
}

static inline void name_cells_free(struct name_cells *names)
{
    arena_free(&names->arena);
    free(names->scratch.bytes);
    free(names->track_containers.items);
    free(names->types.items);
    free(names->values.items);
    free(names->sites.items);
}

#endif
