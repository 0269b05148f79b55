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

/* A number, or a few words, as it is shown to people. */
struct short_text {
    char text[48];
};

/* For a figure that is not known. */
#define SHORT_DASH ((struct short_text){"-"})

/* Cut to fit. */
struct short_text short_printf(const char *format, ...) PRINTF_LIKE(1);
struct short_text show_whole(__uint128_t number);
struct short_text show_signed(__int128_t number);
/* Seconds, cut after 1 to 9 decimals. */
struct short_text show_seconds(__int128_t nanoseconds, int decimals);
/* As "12.5 %". A dash if the whole is 0. */
struct short_text show_percent(__uint128_t part, __uint128_t whole);

#endif
