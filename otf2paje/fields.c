#include "otf2paje/fields.h"

#include <string.h>

const uint8_t hex_digits[UINT8_MAX + 1] = {
    ['0'] = 1, ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,  ['6'] = 7,  ['7'] = 8,
    ['8'] = 9, ['9'] = 10, ['a'] = 11, ['b'] = 12, ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16,
};

bool take_number(char **text, uint64_t *number)
{
    char *start = skip_blanks(*text), *at = start;
    uint64_t value = 0, lost = 0;
    for (unsigned digit; (digit = hex_digits[(uint8_t)*at]); at++) {
        lost |= value >> 60;
        value = value << 4 | (digit - 1);
    }
    if (at == start || lost)
        return false;
    *number = value;
    *text = at;
    return true;
}

static bool take_capitals(char **text, const char *word)
{
    char *at = *text;
    for (; *word; at++, word++)
        if (*at != *word)
            return false;
    if (*at >= 'A' && *at <= 'Z')
        return false;
    *text = at;
    return true;
}

bool take_keyword(char **text, struct keyword keyword)
{
    char *at = skip_blanks(*text);
    if (!take_capitals(&at, keyword.brief) && !take_capitals(&at, keyword.full))
        return false;
    *text = at;
    return true;
}

bool take_field(char **text, struct keyword keyword, uint64_t *number)
{
    char *at = *text;
    if (!take_keyword(&at, keyword) || !take_number(&at, number))
        return false;
    *text = at;
    return true;
}

static char *quote_before(char *text, struct keyword next)
{
    for (char *quote = text; (quote = strchr(quote, '"')); quote++) {
        char *after = quote + 1;
        uint64_t number;
        if (take_field(&after, next, &number))
            return quote;
    }
    return NULL;
}

bool take_string(char **text, const struct keyword *next, const char **string)
{
    char *start = skip_blanks(*text);
    if (*start++ != '"')
        return false;
    char *end = next ? quote_before(start, *next) : strrchr(start, '"');
    if (!end)
        return false;
    *end = 0;
    *string = start;
    *text = end + 1;
    return true;
}
