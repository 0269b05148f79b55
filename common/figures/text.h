/* Text for people to read: a trace's names made harmless, and exact numbers. */
#ifndef TOPAJE_TEXT_H
#define TOPAJE_TEXT_H

#include <stdbool.h>

#include "common/base/mem.h"

/*
 * A copy, to be freed, that is valid UTF-8 and steers no terminal: a stray byte, a control character or a
 * mark that turns the writing direction is spelled out as \xNN. Tabs become blanks. What lies past `limit`
 * bytes of the copy becomes "...".
 */
char *text_printable(const char *text, size_t length, size_t limit);

/* The bytes of the UTF-8 character at the front, whose code it stores; 0 if there is no valid one. */
size_t text_character(const char *text, size_t left, uint32_t *code);
/* False for a control character, and for a mark that breaks a line or turns the writing direction. */
bool text_is_harmless(uint32_t code);

/* Takes the next line from `*text`, without its end. False after the last, or if `*text` is NULL. */
bool text_next_line(const char **text, const char **line, size_t *length);

struct figure {
    char text[48];
};

/* For a figure that is not known. */
#define FIGURE_DASH ((struct figure){"-"})

/* Cut to fit. */
struct figure figure_printf(const char *format, ...) PRINTF_LIKE(1);
struct figure figure_whole(__uint128_t number);
struct figure figure_signed(__int128_t number);
/* Seconds, cut after 1 to 9 decimals. */
struct figure figure_seconds(__int128_t nanoseconds, int decimals);
/* As "12.5 %". A dash if the whole is 0. */
struct figure figure_percent(__uint128_t part, __uint128_t whole);

#endif
