#include "common/write/summary/table.h"

#include <string.h>

/* In characters, up to the limit. */
static int width_of(const char *printable, int limit)
{
    int width = 0;
    for (; *printable && width < limit; printable++)
        width += (*printable & 0xc0) != 0x80;
    return width;
}

void table_row(struct text_table *table, const char *name)
{
    char *printable = text_printable(name, strlen(name), SIZE_MAX);
    GROW_TO(table->rows, table->capacity, table->count);
    table->rows[table->count++] =
        (struct table_row){printable, mem_zeroed(TABLE_COLUMNS, sizeof(struct short_text)), 0};
    int widest = table->widest_name ? table->widest_name : TABLE_WIDEST_NAME;
    table->name_width = MAX(table->name_width, width_of(printable, widest));
}

void table_heads(struct text_table *table, const char *name, const char *const *heads)
{
    table_row(table, name);
    for (; *heads; heads++)
        table_cell(table, short_printf("%s", *heads));
}

void table_cell(struct text_table *table, struct short_text cell)
{
    struct table_row *row = &table->rows[table->count - 1];
    table->widths[row->count] = MAX(table->widths[row->count], (int)strlen(cell.text));
    row->cells[row->count++] = cell;
}

static void write_name(struct output *output, const char *name, int width)
{
    output_text(output, "  ");
    output_text(output, name);
    output_printf(output, "%*s", width - width_of(name, width), "");
}

void table_write(struct text_table *table, struct output *output)
{
    for (size_t i = 0; i < table->count; i++) {
        struct table_row *row = &table->rows[i];
        if (table->name_first)
            write_name(output, row->name, table->name_width);
        for (size_t column = 0; column < row->count; column++)
            output_printf(output, "  %*s", table->widths[column], row->cells[column].text);
        if (!table->name_first)
            write_name(output, row->name, 0);
        output_text(output, "\n");
        free(row->name);
        free(row->cells);
    }
    free(table->rows);
}
