#include "chrome2paje/decimal.h"

#include "common/base/scan.h"

enum {
    FARTHEST_EXPONENT = 100000
};

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && (unsigned)(*at - '0') <= 9)
        at++;
    return at;
}

/* Takes "e-5" or the like, which must be all that is left. Nothing left is an exponent of 0. */
static bool read_exponent(const char *at, const char *end, int64_t *exponent)
{
    *exponent = 0;
    if (at == end)
        return true;
    if ((*at != 'e' && *at != 'E') || ++at == end)
        return false;
    int sign = *at == '-' ? -1 : 1;
    at += *at == '-' || *at == '+';
    if (at == end || skip_digits(at, end) != end)
        return false;
    for (; at < end; at++)
        *exponent = MIN(*exponent * 10 + (*at - '0'), FARTHEST_EXPONENT);
    *exponent *= sign;
    return true;
}

bool decimal_scale(const char *text, size_t length, int decimals, int64_t *result)
{
    const char *end = text + length, *at = text + (length && *text == '-');
    const char *point = skip_digits(at, end);
    const char *stop = point < end && *point == '.' ? skip_digits(point + 1, end) : point;
    int64_t exponent;
    if (point == at || !read_exponent(stop, end, &exponent))
        return false;
    uint64_t size = 0;
    int64_t wanted = point - at + exponent + decimals; /* How many digits the result has. */
    for (; wanted > 0 && (at < stop || size); wanted--) {
        at += at == point && at < stop;
        if (size > FARTHEST_NANOSECONDS / 10)
            return false;
        size = size * 10 + (at < stop ? (uint64_t)(*at++ - '0') : 0);
    }
    at += at == point && at < stop;
    size += !wanted && at < stop && *at >= '5';
    *result = *text == '-' ? -(int64_t)size : (int64_t)size;
    return size <= FARTHEST_NANOSECONDS;
}

bool decimal_is_plain_integer(const char *text, struct number *number)
{
    bool negative = *text == '-';
    if (text[negative] == '0' && (negative || text[1]))
        return false;
    *number = negative ? number_integer(0) : number_whole(0);
    return (negative ? scan_signed(&text, &number->integer) : scan_unsigned(&text, &number->whole)) && !*text;
}
