#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "common/base/limits.h"
#include "common/io/input.h"

static char *give_up(struct input *input)
{
    input->at = input->end;
    input->ended = input->failed = true;
    return NULL;
}

/* Returns where the line ends, with all of it at hand; NULL past the limit. */
static uint8_t *find_line_end(struct input *input)
{
    for (size_t searched = 0;;) {
        size_t have = input_fill(input, searched + 1);
        uint8_t *end = have == searched ? input->end : memchr(input->at + searched, '\n', have - searched);
        if ((end ? (size_t)(end - input->at) : have) > LIMIT_LINE_BYTES)
            return NULL;
        if (end)
            return end;
        searched = have;
    }
}

bool input_skip_byte_order_mark(struct input *input)
{
    if (input_fill(input, 3) < 3)
        return true;
    if (!memcmp(input->at, "\xff\xfe", 2) || !memcmp(input->at, "\xfe\xff", 2)) {
        input_damage(input, "the file is in UTF-16; save it as UTF-8");
        give_up(input);
        return false;
    }
    input->at += memcmp(input->at, "\xef\xbb\xbf", 3) != 0 ? 0 : 3;
    return true;
}

char *input_line(struct input *input)
{
    if (!input->line && !input_skip_byte_order_mark(input))
        return NULL;
    uint8_t *end = find_line_end(input);
    if (!end) {
        diagnostics_refuse(input->diagnostics,
                           "%s: line %" PRIu64 ": longer than %d bytes, which is the limit", input->name,
                           input->line + 1, LIMIT_LINE_BYTES);
        return give_up(input);
    }
    uint8_t *line = input->at;
    input->unterminated = end == input->end;
    if (input->unterminated && (line == end || input->failed)) {
        input->at = end;
        return NULL;
    }
    input->at = end + !input->unterminated;
    input->line++;
    while (end > line && (end[-1] == ' ' || end[-1] == '\t' || end[-1] == '\r'))
        end--;
    if (input->line == 1 && input->unterminated && memchr(line, '\r', (size_t)(end - line))) {
        input_line_damage(input, "the lines end in CR alone; save the file with LF or CRLF");
        return give_up(input);
    }
    for (uint8_t *nul = line; (nul = memchr(nul, 0, (size_t)(end - nul)));)
        *nul = 1;
    *end = 0;
    return (char *)line;
}

void input_check_last_number(struct input *input, const char *line)
{
    const char *end = input->unterminated ? strchr(line, 0) : line;
    if (end > line && end == (const char *)input->end && isxdigit((unsigned char)end[-1]))
        diagnostics_named_flaw(input->diagnostics, &flaw_no_line_end, input->name, 1);
}

void input_line_damage(struct input *input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostics_damage_at(input->diagnostics, input->name, "line", input->line, format, arguments);
    va_end(arguments);
}
