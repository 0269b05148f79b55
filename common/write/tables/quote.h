/* A text from a trace as a cell of RFC 4180. */
#ifndef TOPAJE_TABLES_QUOTE_H
#define TOPAJE_TABLES_QUOTE_H

#include "common/write/buffer.h"

/*
 * Appends the cell, in quotes if it needs them. It is valid UTF-8: a stray byte, or a control character other
 * than a tab or a line end, is spelled out as \xNN. What a spreadsheet would run gets a leading apostrophe.
 */
void quote_cell(struct buffer *out, const char *text, size_t length);

#endif
