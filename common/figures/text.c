#include "common/figures/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    ESCAPE_BYTES = 4,
    NANO = 1000000000
};

bool text_is_harmless(uint32_t code)
{
    bool control = code < ' ' || (code >= 0x7f && code < 0xa0);
    bool steers = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return !control && !steers;
}

size_t text_character(const char *text, size_t left, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || length > left)
        return 0;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code >= smallest[length] && *code <= 0x10ffff && !surrogate ? length : 0;
}

char *text_printable(const char *text, size_t length, size_t limit)
{
    char *copy = mem_zeroed(MIN(length * ESCAPE_BYTES, limit) + ESCAPE_BYTES + sizeof "...", 1);
    size_t at = 0, used = 0;
    while (at < length && used < limit) {
        uint32_t code;
        size_t size = text_character(text + at, length - at, &code);
        size = text_is_harmless(code) ? size : 0;
        memcpy(copy + used, text + at, size);
        if (size)
            used += size;
        else if (text[at] == '\t')
            copy[used++] = ' ';
        else
            used += (size_t)snprintf(copy + used, ESCAPE_BYTES + 1, "\\x%02x", (unsigned char)text[at]);
        at += MAX(size, 1);
    }
    if (at < length)
        memcpy(copy + used, "...", sizeof "...");
    return copy;
}

bool text_next_line(const char **text, const char **line, size_t *length)
{
    if (!*text || !**text)
        return false;
    *line = *text;
    *length = strcspn(*line, "\n");
    *text += *length + ((*line)[*length] == '\n');
    *length -= *length && (*line)[*length - 1] == '\r';
    return true;
}

struct short_text short_printf(const char *format, ...)
{
    struct short_text shown;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(shown.text, sizeof shown.text, format, arguments);
    va_end(arguments);
    return shown;
}

struct short_text show_whole(__uint128_t number)
{
    struct short_text shown;
    char digits[40], *first = digits + sizeof digits;
    *--first = '\0';
    for (; number > UINT64_MAX; number /= 10) /* Dividing 128 bits is slow, so no more often than needed. */
        *--first = (char)('0' + (int)(number % 10));
    uint64_t rest = (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    memcpy(shown.text, first, (size_t)(digits + sizeof digits - first));
    return shown;
}

struct short_text show_signed(__int128_t number)
{
    return number < 0 ? short_printf("-%s", show_whole(-(__uint128_t)number).text)
                      : show_whole((__uint128_t)number);
}

struct short_text show_seconds(__int128_t nanoseconds, int decimals)
{
    __uint128_t size = (__uint128_t)(nanoseconds < 0 ? -nanoseconds : nanoseconds);
    struct short_text shown = short_printf("%s%s.%09u", nanoseconds < 0 ? "-" : "",
                                           show_whole(size / NANO).text, (unsigned)(size % NANO));
    shown.text[strlen(shown.text) - (size_t)(9 - decimals)] = '\0';
    return shown;
}

struct short_text show_percent(__uint128_t part, __uint128_t whole)
{
    if (!whole)
        return SHORT_DASH;
    __uint128_t tenths = (part * 1000 + whole / 2) / whole;
    return short_printf("%s.%u %%", show_whole(tenths / 10).text, (unsigned)(tenths % 10));
}
