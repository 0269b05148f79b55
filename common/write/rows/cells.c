#include "common/write/rows/cells.h"

#include <math.h>
#include <stdio.h>

enum {
    LONG_TEXT = 512 /* A longer one may leave too little room for the rest of its row. */
};

void cells_open(struct cells *cells, const struct writing *writing, struct row_style style)
{
    *cells = (struct cells){writing->output, .style = style, .time_unit = writing->defs->time_unit};
    cells->unit = style.decimals && style.decimals <= NANOSECOND_DECIMALS;
    for (unsigned decimals = style.decimals; decimals < NANOSECOND_DECIMALS; decimals++)
        cells->unit *= 10;
    for (unsigned i = 0; i < THOUSAND; i++)
        snprintf(cells->triples[i], sizeof cells->triples[i], "%03u", i);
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

static NEVER_INLINE char *put_real(const struct cells *cells, char *at, double real)
{
    return at + sprintf(at, ", %.*f", (int)cells->style.decimals, real);
}

/* `real` is the same number as pj_dump has it. Exactly between two last digits, its error decides. */
static NEVER_INLINE char *put_billionths(const struct cells *cells, char *at, int64_t billionths, double real)
{
    int64_t unit = cells->unit;
    if (!unit || (unit > 1 && billionths < 0))
        return put_real(cells, at, real);
    int64_t rounded = billionths + unit / 2;
    if (unit > 1 && rounded % unit == 0) {
        if (billionths >> 53) /* No double holds it. */
            return put_real(cells, at, real);
        double error = fma(real, BILLION, -(double)billionths);
        rounded -= error < 0 || (error == 0 && rounded / unit % 2);
    }
    return put_seconds(put_slot(at, &comma), rounded) - (NANOSECOND_DECIMALS - cells->style.decimals);
}

static NEVER_INLINE char *put_any_span(const struct cells *cells, char *at, int64_t start, int64_t end)
{
    return put_billionths(cells, at, end - start, (double)end / BILLION - (double)start / BILLION);
}

static ALWAYS_INLINE char *put_whole_seconds(const struct cells *cells, char *at, uint64_t seconds)
{
    if (seconds >= (uint64_t)THOUSAND * THOUSAND)
        return put_whole(at, seconds);
    uint32_t thousands = (uint32_t)seconds / THOUSAND, rest = (uint32_t)seconds % THOUSAND;
    uint32_t first = thousands ? thousands : rest, zeros = (uint32_t)(first < 10) + (first < 100);
    uint32_t digits;
    memcpy(&digits, cells->triples[first], 4);
    digits = htole32(le32toh(digits) >> 8 * zeros);
    memcpy(at, &digits, 4);
    memcpy(at + 3 - zeros, cells->triples[rest], 4);
    return at + (thousands ? 6 : 3) - zeros;
}

/* The time from `start` to `end`, with six decimals or else with nine. */
static ALWAYS_INLINE char *put_span(const struct cells *cells, char *at, int64_t start, int64_t end, bool six)
{
    uint64_t nanoseconds = (uint64_t)(end - start) + (six ? THOUSAND / 2 : 0);
    uint64_t microseconds = nanoseconds / THOUSAND, rest = nanoseconds - microseconds * THOUSAND;
    if (UNLIKELY(end < start || (six && !rest)))
        return put_any_span(cells, at, start, end);
    uint64_t seconds = nanoseconds / BILLION;
    uint32_t fraction = (uint32_t)(microseconds - seconds * THOUSAND * THOUSAND);
    put_slot(at, &comma);
    at[2] = (char)('0' + seconds);
    at = seconds < 10 ? at + 3 : put_whole_seconds(cells, at + 2, seconds);
    *at = '.';
    memcpy(at + 1, cells->triples[fraction / THOUSAND], 4);
    memcpy(at + 4, cells->triples[fraction % THOUSAND], 4);
    if (!six)
        memcpy(at + 7, cells->triples[rest], 4);
    return at + (six ? 7 : 10);
}

/* Turns nanoseconds into billionths of the unit that is shown. False if they would be too many. */
static inline bool to_billionths(const struct cells *cells, int64_t time, int64_t *billionths)
{
    *billionths = time - cells->style.time_shift;
    return LIKELY(cells->time_unit == BILLION) ||
           (!__builtin_mul_overflow(*billionths, BILLION / cells->time_unit, billionths) &&
            *billionths > INT64_MIN / 2 && *billionths < INT64_MAX / 2);
}

double cells_shown_time(const struct cells *cells, int64_t time)
{
    return (double)(time - cells->style.time_shift) / (double)cells->time_unit;
}

char *put_time(const struct cells *cells, char *at, int64_t time)
{
    int64_t billionths;
    return to_billionths(cells, time, &billionths) ? put_any_span(cells, at, 0, billionths)
                                                   : put_real(cells, at, cells_shown_time(cells, time));
}

char *put_times(const struct cells *cells, char *at, int64_t start_time, int64_t end_time)
{
    int64_t start, end;
    if (UNLIKELY(!to_billionths(cells, start_time, &start) || !to_billionths(cells, end_time, &end)))
        return put_real(cells, put_time(cells, put_time(cells, at, start_time), end_time),
                        cells_shown_time(cells, end_time) - cells_shown_time(cells, start_time));
    if (cells->unit == 1)
        return put_span(cells, put_span(cells, put_span(cells, at, 0, start, false), 0, end, false), start,
                        end, false);
    if (cells->unit == THOUSAND)
        return put_span(cells, put_span(cells, put_span(cells, at, 0, start, true), 0, end, true), start, end,
                        true);
    return put_any_span(cells, put_any_span(cells, put_any_span(cells, at, 0, start), 0, end), start, end);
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
        if (fabs(billionths - (double)nearest) < 0.499)
            return put_billionths(cells, at, whole * BILLION + nearest, real);
    }
    return put_real(cells, at, real);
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
