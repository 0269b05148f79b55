/*
 * One rectangular CSV file, whose first columns are fixed and whose others appear with the attributes. Rows
 * go straight to the file, as wide as the columns known so far. If there are more columns by the end, the
 * file is written again with a new header and the early rows padded.
 */
#ifndef TOPAJE_TABLES_SHEET_H
#define TOPAJE_TABLES_SHEET_H

#include "common/io/output.h"
#include "common/model/writer.h"
#include "common/write/buffer.h"
#include "common/write/extras.h"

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
    } * columns;
    size_t count, capacity;
    struct buffer cells;

    uint64_t rows;
    size_t count_in_file; /* How many of `columns` the file's header has. */
    uint64_t narrow_rows; /* How many rows came before the last column. */
};

/* `header` names the fixed columns. */
void sheet_open(struct sheet *sheet, struct writing *writing, const char *file, const char *header);
/* Gives the current row an attribute. The second of one key in a row has a column of its own, and so on. */
void sheet_set(struct sheet *sheet, const struct extras *extras, const struct attribute *attribute);
void sheet_end_any_row(struct sheet *sheet);
void sheet_close(struct sheet *sheet);

/* Ends the row whose fixed cells have been written to the output, up to `at`. */
static inline void sheet_end_row(struct sheet *sheet, char *at)
{
    if (UNLIKELY(sheet->count)) {
        sheet->output->at = at;
        sheet_end_any_row(sheet);
        return;
    }
    *at = '\n';
    sheet->output->at = at + 1;
    sheet->rows++;
}

#endif
