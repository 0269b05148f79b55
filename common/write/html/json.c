#include "common/write/html/json.h"

#include <string.h>

#include "common/figures/text.h"

enum {
    SHORTEST_NAME = 120,
    LIST_BYTES = 60000
};

size_t json_name_limit(size_t names)
{
    return MAX(LIST_BYTES / MAX(names, 1), SHORTEST_NAME);
}

void json_text(struct output *output, const char *before, const char *text, size_t limit)
{
    char *printable = text_printable(text, strlen(text), limit);
    output_printf(output, "%s\"", before);
    for (const char *at = printable; *at; at++) {
        if (*at == '<')
            output_text(output, "\\u003c");
        else if (*at == '"' || *at == '\\')
            output_printf(output, "\\%c", *at);
        else
            output_bytes(output, at, 1);
    }
    output_text(output, "\"");
    free(printable);
}

void json_whole(struct output *output, const char *before, __uint128_t number)
{
    output_printf(output, "%s%s", before, figure_whole(number).text);
}

void json_exact(struct output *output, const char *before, __uint128_t number)
{
    output_printf(output, "%s\"%s\"", before, figure_whole(number).text);
}

size_t json_packed(struct output *output, uint64_t number)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[16];
    size_t length = 0;
    for (; number >= 32; number /= 32)
        text[length++] = digits[32 + number % 32];
    text[length++] = digits[number];
    if (output)
        output_bytes(output, text, length);
    return length;
}
