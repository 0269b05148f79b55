#include "common/base/scan.h"

#include <string.h>

#include "common/base/mem.h"

static const char blanks[] = " \t\r\n";

void scan_blanks(const char **text)
{
    *text += strspn(*text, blanks);
}

bool scan_literal(const char **text, const char *literal)
{
    size_t length = strlen(literal);
    if (strncmp(*text, literal, length) != 0)
        return false;
    *text += length;
    return true;
}

bool scan_unsigned(const char **text, uint64_t *value)
{
    const char *at = *text;
    scan_blanks(&at);
    if (*at < '0' || *at > '9')
        return false;
    uint64_t sum = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, *at - '0', &sum))
            return false;
    *value = sum;
    *text = at;
    return true;
}

bool scan_signed(const char **text, int64_t *value)
{
    const char *at = *text;
    scan_blanks(&at);
    bool negative = scan_literal(&at, "-");
    uint64_t size;
    if (!scan_unsigned(&at, &size) || size > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? -size : size);
    *text = at;
    return true;
}

size_t scan_word(const char **text, const char **word)
{
    scan_blanks(text);
    *word = *text;
    *text += strcspn(*text, blanks);
    return (size_t)(*text - *word);
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && !strcmp(text + length - tail, suffix);
}

char *text_add_choice(char *list, const char *choice, bool last)
{
    char *longer = list ? mem_printf("%s%s%s", list, last ? " or " : ", ", choice) : mem_printf("%s", choice);
    free(list);
    return longer;
}

void ranges_add(struct ranges *ranges, uint64_t first, uint64_t last)
{
    GROW_TO(ranges->items, ranges->capacity, ranges->count);
    ranges->items[ranges->count++] = (struct range){first, last};
}

bool ranges_parse(struct ranges *ranges, const char *text)
{
    do {
        uint64_t first, last;
        if (!scan_unsigned(&text, &first))
            return false;
        last = first;
        scan_blanks(&text);
        if (scan_literal(&text, "-") && (!scan_unsigned(&text, &last) || last < first))
            return false;
        ranges_add(ranges, first, last);
        scan_blanks(&text);
    } while (scan_literal(&text, ","));
    return !*text;
}

bool ranges_have(const struct ranges *ranges, uint64_t number)
{
    for (size_t i = 0; i < ranges->count; i++)
        if (number >= ranges->items[i].first && number <= ranges->items[i].last)
            return true;
    return false;
}

void ranges_free(struct ranges *ranges)
{
    free(ranges->items);
    *ranges = (struct ranges){0};
}
