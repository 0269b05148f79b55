#include "common/write/digits.h"

#include <math.h>
#include <stdio.h>

char *put_large(char *at, uint64_t number)
{
    at = put_whole(at, number / HUNDRED_MILLION);
    return put_spread(at, spread_digits((uint32_t)(number % HUNDRED_MILLION)), 8);
}

static char *put_real(char *at, double value)
{
    if (isnan(value))
        return mempcpy(at, "nan", 3);
    if (value < 0)
        *at++ = '-';
    value = fabs(value);
    if (value < 1e15 && value == floor(value))
        return put_whole(at, (uint64_t)value);
    /* Most values have a few decimals. The division is exact proof that they read back the same. */
    double billionths = floor(value * BILLION + 0.5);
    if (billionths < 1e15 && billionths / BILLION == value) {
        at = put_seconds(at, (int64_t)billionths);
        while (at[-1] == '0')
            at--;
        return at;
    }
    int length = 0;
    for (int digits = 15; digits <= 17; digits++) {
        length = sprintf(at, "%.*g", digits, value);
        if (strtod(at, NULL) == value)
            break;
    }
    return at + length;
}

char *put_odd_number(char *at, struct number number)
{
    if (number.form == NUMBER_REAL)
        return put_real(at, number.real);
    *at = '-';
    return put_whole(at + 1, -number.whole);
}
