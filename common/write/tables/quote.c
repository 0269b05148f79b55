#include "common/write/tables/quote.h"

#include "common/figures/text.h"

enum {
    MAX_INTEGER_DIGITS = 19
};

/* CELL_INTEGER, CELL_REAL, or 0 if it is no decimal number. */
static unsigned kind_as_number(const char *text, size_t length)
{
    char copy[64] = {0}, *end = copy;
    if (!length || length >= sizeof copy || strspn(memcpy(copy, text, length), "0123456789.eE+-") < length)
        return 0;
    size_t sign = *copy == '-';
    if (length > sign && length < MAX_INTEGER_DIGITS && sign + strspn(copy + sign, "0123456789") == length)
        return CELL_INTEGER;
    (void)strtod(copy, &end);
    return end == copy + length ? CELL_REAL : 0;
}

unsigned kind_of_cell(const char *cell, size_t length)
{
    unsigned number = kind_as_number(cell, length);
    if (number || !length)
        return number;
    if (*cell == '"')
        return CELL_QUOTED;
    return length <= strlen("false") || (*cell >= '0' && *cell <= '9') ? CELL_WORD : CELL_TEXT;
}

/* Paje gives all its fields as text, and a column of numbers must stay one. */
static bool is_formula(const char *text, size_t length)
{
    return length && *text && strchr("=+-@\t\r", *text) && !(*text == '-' && kind_as_number(text, length));
}

static bool is_ascii_text(unsigned char byte)
{
    return (byte >= ' ' && byte <= '~') || byte == '\t' || byte == '\n' || byte == '\r';
}

/* Appends the other bytes at the front, and returns how many there were. */
static size_t add_other_bytes(struct buffer *out, const char *text, size_t length)
{
    size_t count = 1;
    while (count < length && !is_ascii_text((unsigned char)text[count]))
        count++;
    char *printable = text_printable(text, count, SIZE_MAX);
    buffer_add(out, printable, strlen(printable));
    free(printable);
    return count;
}

void quote_cell(struct buffer *out, const char *text, size_t length)
{
    bool quoted = false;
    for (size_t i = 0; i < length; i++)
        quoted |= text[i] == ',' || text[i] == '"' || text[i] == '\n' || text[i] == '\r';
    buffer_add(out, "\"", quoted);
    buffer_add(out, "'", is_formula(text, length));
    for (size_t i = 0; i < length;) {
        if (!is_ascii_text((unsigned char)text[i])) {
            i += add_other_bytes(out, text + i, length - i);
            continue;
        }
        buffer_add(out, "\"", text[i] == '"');
        buffer_add(out, &text[i++], 1);
    }
    buffer_add(out, "\"", quoted);
}
