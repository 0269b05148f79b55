/* A table of the summary: columns of figures, aligned to the right, and a name before or after them. */
#ifndef TOPAJE_TABLE_H
#define TOPAJE_TABLE_H

#include "common/figures/text.h"
#include "common/io/output.h"

enum {
    TABLE_COLUMNS = 16,
    TABLE_WIDEST_NAME = 40 /* A longer one moves only the figures of its own row. */
};

/* Starts zeroed, apart from its first two fields. The heads are its first row. */
struct text_table {
    bool name_first;
    int widest_name; /* 0 stands for TABLE_WIDEST_NAME. */
    struct table_row {
        char *name;
        struct short_text *cells;
        size_t count;
    } * rows;
    size_t count, capacity;
    int name_width, widths[TABLE_COLUMNS];
};

/* Starts a row. The name may be any text. */
void table_row(struct text_table *table, const char *name);
/* Starts a row and fills it. The heads end with NULL. */
void table_heads(struct text_table *table, const char *name, const char *const *heads);
void table_cell(struct text_table *table, struct short_text cell);
/* Writes it, each line indented, and releases it. */
void table_write(struct text_table *table, struct output *output);

#endif
