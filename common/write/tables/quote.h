/* A text from a trace as a cell of RFC 4180. */
#ifndef TOPAJE_TABLES_QUOTE_H
#define TOPAJE_TABLES_QUOTE_H

#include "common/model/event.h"
#include "common/write/buffer.h"

/*
 * Appends the cell, in quotes if it needs them. It is valid UTF-8: a stray byte, or a control character other
 * than a tab or a line end, is spelled out as \xNN. What a spreadsheet would run gets a leading apostrophe.
 */
void quote_cell(struct buffer *out, const char *text, size_t length);

/* What a program that guesses types may take a cell for. */
enum cell_kind {
    CELL_INTEGER = 1,
    CELL_REAL = 2,
    CELL_WORD = 4, /* It might be a truth value or a date. */
    CELL_TEXT = 8,
    CELL_QUOTED = 16,
    CELL_KINDS = 5,
};

/* Of a cell from quote_cell(); 0 for an empty one. */
unsigned kind_of_cell(const char *cell, size_t length);

static inline unsigned kind_of_number(struct number number)
{
    if (number.form == NUMBER_REAL)
        return number.real > -1e15 && number.real < 1e15 && number.real == (double)(int64_t)number.real
                   ? CELL_INTEGER
                   : CELL_REAL;
    return number.form == NUMBER_WHOLE && number.whole > INT64_MAX ? CELL_REAL : CELL_INTEGER;
}

#endif
