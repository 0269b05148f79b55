/*
 * The words of a line of OTF: numbers in lower-case hex, keywords in capitals, strings in quotes. The short
 * form has short keywords and no blanks. A take_* that returns false leaves the text alone.
 */
#ifndef TOPAJE_OTF_FIELDS_H
#define TOPAJE_OTF_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A keyword's short and long form. */
struct keyword {
    const char *brief, *full;
};

static inline char *skip_blanks(char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* One more than each digit's value, and 0 for any other byte. */
extern const uint8_t hex_digits[UINT8_MAX + 1];

/* False on overflow too. */
bool take_number(char **text, uint64_t *number);
/* Takes the whole run of capitals, if it is that keyword. */
bool take_keyword(char **text, struct keyword keyword);
/* A keyword and its number. */
bool take_field(char **text, struct keyword keyword, uint64_t *number);
/*
 * Ends the string with a NUL, in place. Since a quote inside has no escape, the string runs to the last
 * quote of the line or, if `next` is given, to the first quote that this field follows.
 */
bool take_string(char **text, const struct keyword *next, const char **string);

#endif
