#include "common/write/rows/cells.h"

#include <math.h>
#include <stdio.h>

enum {
    LONG_TEXT = 512 /* A longer one may leave too little room for the rest of its row. */
};

void cells_open(struct cells *cells, const struct writing *writing, struct row_style style)
{
    *cells = (struct cells){writing->output, .style = style};
    for (unsigned cut = 0; style.decimals && style.decimals + cut < NANOSECOND_DECIMALS; cut++) {
        cells->half = cut ? cells->half * 10 : 5;
        cells->cut_bytes = cells->cut_bytes >> 8 | 0xffULL << 56;
    }
    char *zeros = arena_zeroed(&cells->arena, style.decimals + 1 + CELL_WORD);
    memset(stpcpy(zeros, "."), '0', style.decimals);
    cells->zeros = (struct cell){zeros, style.decimals ? style.decimals + 1 : 0};
}

/*
 * A spreadsheet shows a text that starts with an apostrophe as it is, where it would run a formula. In many
 * languages it splits at semicolons, so a cell may also start after one.
 */
static char *copy_text(const struct cells *cells, char *at, const char *text, size_t length)
{
    at = mempcpy(at, ", ", 2);
    if (!cells->style.for_spreadsheets)
        return mempcpy(at, text, length);
    for (bool starts_cell = true; length; length--, text++) {
        if (starts_cell && strchr("=+-@", *text))
            *at++ = '\'';
        starts_cell = *text == ';' || (starts_cell && *text == ' ');
        *at++ = *text;
    }
    return at;
}

struct cell cells_make(struct cells *cells, const char *name)
{
    size_t length = strlen(name);
    char *text = arena_zeroed(&cells->arena, length * 3 / 2 + 4 + CELL_WORD);
    return (struct cell){text, (size_t)(copy_text(cells, text, name, length) - text)};
}

static char *renew_room(struct cells *cells, char *at)
{
    cells->output->at = at;
    return output_room(cells->output);
}

char *put_long_cell(struct cells *cells, char *at, struct cell cell)
{
    if (cell.length <= LONG_TEXT)
        return mempcpy(at, cell.text, cell.length);
    cells->output->at = at;
    output_bytes(cells->output, cell.text, cell.length);
    return output_room(cells->output);
}

/* Only a verbatim text can be longer than a name. */
char *put_text(struct cells *cells, char *at, const char *text, size_t length)
{
    if (length > NAME_BUFFER)
        return put_long_cell(cells, put_slot(at, &comma), (struct cell){text, length});
    return renew_room(cells, copy_text(cells, at, text, length));
}

char *put_real_cell(const struct cells *cells, char *at, double real)
{
    return at + sprintf(at, ", %.*f", (int)cells->style.decimals, real);
}

char *put_times(const struct cells *cells, char *at, int64_t start, int64_t end)
{
    start -= cells->style.lifted;
    end -= cells->style.lifted;
    return put_span(cells, put_span(cells, put_span(cells, at, 0, start), 0, end), start, end);
}

/* With nine decimals, as pj_dump prints it, unless that would lose some of it. */
static char *put_exact_real(char *at, struct number number)
{
    char *end = put_number(at, number);
    *end = 0;
    if (strpbrk(at, "en"))
        return end;
    const char *point = strchr(at, '.');
    if (!point)
        return mempcpy(end, ".000000000", 10);
    while (end - point <= NANOSECOND_DECIMALS)
        *end++ = '0';
    return end;
}

static char *put_rounded_real(const struct cells *cells, char *at, double real)
{
    if (real > 0 && real < 4e9) {
        int64_t whole = (int64_t)real;
        double billionths = (real - (double)whole) * BILLION;
        int64_t nearest = (int64_t)(billionths + 0.5);
        char *after = fabs(billionths - (double)nearest) < 0.499
                          ? put_billionths(cells, at, whole * BILLION + nearest)
                          : NULL;
        if (after)
            return after;
    }
    return put_real_cell(cells, at, real);
}

char *put_value(struct cells *cells, char *at, struct number number)
{
    if (number.form == NUMBER_REAL && cells->style.for_spreadsheets)
        return put_exact_real(put_slot(at, &comma), number);
    if (number.form == NUMBER_REAL &&
        !(fabs(number.real) < 1e15 && number.real == (double)(int64_t)number.real))
        return put_rounded_real(cells, at, number.real);
    return put_cell(cells, put_number(put_slot(at, &comma), number), cells->zeros);
}
