/*
 * One rectangular CSV file, whose first columns are fixed and whose others appear with the attributes. Rows
 * go straight to the file, as wide as the columns known so far. If there are more columns by the end, the
 * file is written again with a new header and the early rows padded.
 *
 * DuckDB guesses the quoting and each column's type from the first 20,480 rows, and then fails on a later
 * text or rounds a later fraction. So a late row with a new kind of cell is kept for the top of that rewrite.
 */
#ifndef TOPAJE_TABLES_SHEET_H
#define TOPAJE_TABLES_SHEET_H

#include "common/io/output.h"
#include "common/model/writer.h"
#include "common/write/extras.h"
#include "common/write/tables/quote.h"

struct sheet {
    struct writing *writing;
    struct output *output;
    struct buffer header; /* With all columns, and no line end. */
    struct map index;     /* The columns by name, and by key and occurrence. */
    size_t fixed_count;

    /* Those of the attributes. */
    struct column {
        uint64_t row;    /* The one that `from` and `to` are of, counted from 1. */
        size_t from, to; /* In `cells`. */
        unsigned kinds;  /* Of all its cells so far. */
    } * columns;
    size_t count, capacity;
    struct buffer cells, row_end;

    char *row;      /* Where the current row starts in the output; NULL if part of it has been flushed. */
    uint64_t kinds; /* Of the cells so far: CELL_KINDS bits for each fixed column. */
    uint64_t known_kinds; /* The same without the current row. */
    bool new_attribute;   /* The current row has a new kind of cell in one of `columns`. */
    struct buffer top_rows;

    uint64_t rows;
    uint64_t next_rewrite; /* The count of rows at which the file is put right if need be. */
    size_t count_in_file;  /* How many of `columns` the file's header has. */
    uint64_t narrow_rows;  /* How many rows came before the last column. */
};

/* `header` names the fixed columns. */
void sheet_open(struct sheet *sheet, struct writing *writing, const char *file, const char *header);
/* Gives the current row an attribute. The second of one key in a row has a column of its own, and so on. */
void sheet_set(struct sheet *sheet, const struct extras *extras, const struct attribute *attribute);
void sheet_end_any_row(struct sheet *sheet, char *at);
void sheet_close(struct sheet *sheet);

/* Room for the fixed cells of a row. */
static inline char *sheet_start_row(struct sheet *sheet)
{
    return sheet->row = output_room(sheet->output);
}

/* Tells what a fixed cell holds, where that may differ from row to row. */
static inline void sheet_note(struct sheet *sheet, unsigned column, unsigned kind)
{
    sheet->kinds |= (uint64_t)kind << CELL_KINDS * column;
}

/* Ends the row whose fixed cells have been written up to `at`. */
static inline void sheet_end_row(struct sheet *sheet, char *at)
{
    if (UNLIKELY(++sheet->rows == sheet->next_rewrite || sheet->count ||
                 sheet->kinds != sheet->known_kinds)) {
        sheet_end_any_row(sheet, at);
        return;
    }
    *at = '\n';
    sheet->output->at = at + 1;
}

#endif
