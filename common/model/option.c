#include "common/model/option.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "common/base/limits.h"
#include "common/base/mem.h"

static const int64_t billion = 1000000000;

const char *parse_flag(const char *text, void *field)
{
    (void)text;
    *(bool *)field = true;
    return NULL;
}

const char *parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return NULL;
}

const char *parse_path(const char *text, void *field)
{
    return *text ? parse_text(text, field) : "a file name";
}

const char *parse_paths(const char *text, void *field)
{
    struct path_list *list = field;
    GROW_TO(list->items, list->capacity, list->count);
    return parse_path(text, &list->items[list->count++]);
}

const char *parse_count(const char *text, void *field)
{
    uint64_t count;
    if (!scan_unsigned(&text, &count) || *text || !count || count > UINT_MAX)
        return "a whole number from 1";
    *(unsigned *)field = (unsigned)count;
    return NULL;
}

const char *parse_rate(const char *text, void *field)
{
    char *end;
    double rate = strtod(text, &end);
    if (*end || !(rate >= 1e-3 && rate <= 1e18))
        return "a number of ticks per second, such as 1e6";
    *(double *)field = rate;
    return NULL;
}

const char *parse_ranges(const char *text, void *field)
{
    return ranges_parse(field, text) ? NULL : "numbers and ranges, such as 0-3,8";
}

const char *parse_pattern(const char *text, void *field)
{
    struct patterns *patterns = field;
    GROW_TO(patterns->items, patterns->capacity, patterns->count);
    if (regcomp(&patterns->items[patterns->count], text, REG_EXTENDED | REG_NOSUB))
        return "an extended regular expression";
    patterns->count++;
    patterns->last = text;
    return NULL;
}

bool patterns_match(const struct patterns *patterns, const char *name, const char *plain)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!regexec(&patterns->items[i], name, 0, NULL, 0) ||
            !regexec(&patterns->items[i], plain, 0, NULL, 0))
            return true;
    return false;
}

/* Multiplies a decimal number by `scale`. A long double holds every nanosecond up to the limit. */
static bool scaled(long double number, int64_t scale, int64_t *amount)
{
    number = number * (long double)scale + 0.5L;
    if (!(number >= 0.5L && number < (long double)((int64_t)1 << (LIMIT_TIME_BITS + 2))))
        return false;
    *amount = (int64_t)number;
    return true;
}

const char *parse_duration(const char *text, void *field)
{
    static const struct {
        const char *name;
        int64_t nanoseconds;
    } units[] = {{"", 1000000000},  {"s", 1000000000}, {"ms", 1000000},      {"us", 1000},
                 {"\u00b5s", 1000}, {"ns", 1},         {"min", 60000000000}, {"h", 3600000000000}};
    char *end;
    long double number = strtold(text, &end);
    const char *unit = end;
    scan_blanks(&unit);
    for (size_t i = 0; end != text && i < COUNT_OF(units); i++)
        if (!strcmp(unit, units[i].name) && scaled(number, units[i].nanoseconds, field))
            return NULL;
    return "seconds with a decimal point, or a time such as 250ms (ns, us, ms, s, min, h)";
}

const char *parse_moment(const char *text, void *field)
{
    struct moment *moment = field;
    if (!text_ends_with(text, "%")) {
        moment->unit = MOMENT_TIME;
        return parse_duration(text, &moment->amount)
                   ? "seconds with a decimal point, a time such as 250ms (ns, us, ms, s, min, h), or 10%"
                   : NULL;
    }
    char *end;
    long double number = strtold(text, &end);
    *moment = (struct moment){.unit = MOMENT_SHARE, .whole = 100 * billion};
    bool valid =
        end != text && !strcmp(end, "%") && number <= 100 && scaled(number, billion, &moment->amount);
    return valid ? NULL : "a percentage from 0 to 100";
}

const char *parse_percentage(const char *text, void *field)
{
    struct percentage *percentage = field;
    char *end;
    long double number = strtold(text, &end);
    const char *sign = end;
    scan_blanks(&sign);
    scan_literal(&sign, "%");
    percentage->text = text;
    bool valid = end != text && !*sign && scaled(number, PERCENTAGE_WHOLE / 100, &percentage->parts);
    return valid ? NULL : "a percentage from 0, such as 5% or 2.5%";
}

const char *parse_size(const char *text, void *field)
{
    static const char prefixes[] = "KMGT";
    char *end;
    long double number = strtold(text, &end);
    const char *unit = end;
    scan_blanks(&unit);
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    unit += prefix != NULL;
    int64_t base = prefix && scan_literal(&unit, "i") ? 1024 : 1000, scale = 1, bytes;
    for (const char *step = prefixes; prefix && step <= prefix; step++)
        scale *= base;
    scan_literal(&unit, "B");
    if (*unit || !scaled(number, scale, &bytes) || !bytes)
        return "a number of bytes, or a size such as 500k, 100MB or 2GiB";
    *(struct byte_limit *)field = (struct byte_limit){text, (uint64_t)bytes};
    return NULL;
}

const char *parse_ordinals(const char *text, void *field)
{
    struct range *range = field;
    bool valid = scan_unsigned(&text, &range->first);
    range->last = range->first;
    if (scan_literal(&text, "-"))
        valid &= scan_unsigned(&text, &range->last);
    return valid && !*text && range->first && range->first <= range->last ? NULL : "N or N-M, counted from 1";
}

const char *parse_shard(const char *text, void *field)
{
    struct shard *shard = field;
    bool valid = scan_signed(&text, &shard->part) && scan_literal(&text, "/") &&
                 scan_signed(&text, &shard->parts) && !*text && shard->part >= 1 &&
                 shard->part <= shard->parts;
    return valid ? NULL : "K/N with K from 1 to N";
}

const char *parse_slice(const char *text, void *field)
{
    struct settings *settings = field;
    struct shard slice;
    const char *expected = parse_shard(text, &slice);
    if (expected)
        return expected;
    settings->from = (struct moment){MOMENT_SHARE, slice.part - 1, slice.parts};
    settings->to = (struct moment){MOMENT_SHARE, slice.part, slice.parts};
    settings->before_to = true;
    return NULL;
}

/* The index of the text in a list such as "a, b or c", or -1. */
static int choice(const char *text, const char *list)
{
    for (int index = 0; *list; index++) {
        size_t length = strcspn(list, ", ");
        if (length == strlen(text) && !strncmp(list, text, length))
            return index;
        list += length;
        if (!scan_literal(&list, ", "))
            scan_literal(&list, " or ");
    }
    return -1;
}

const char *parse_flat(const char *text, void *field)
{
    (void)text;
    return parse_grouping("none", field);
}

const char *parse_grouping(const char *text, void *field)
{
    const char *list = "none, process or host";
    int index = choice(text, list);
    *(enum grouping *)field = (enum grouping)(GROUP_NONE + index);
    return index < 0 ? list : NULL;
}

const char *parse_naming(const char *text, void *field)
{
    const char *list = "rank, trace or id";
    int index = choice(text, list);
    *(enum naming *)field = (enum naming)MAX(index, 0);
    return index < 0 ? list : NULL;
}

static void patterns_free(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        regfree(&patterns->items[i]);
    free(patterns->items);
}

void settings_free(struct settings *settings)
{
    free(settings->selection);
    free(settings->shaping_options);
    ranges_free(&settings->ranks);
    patterns_free(&settings->containers);
    free(settings->baselines.items);
    patterns_free(&settings->during);
    patterns_free(&settings->match);
    patterns_free(&settings->exclude);
}
