#include "paje2paje/numbers.h"

enum {
    EXACT_POWERS = 22, /* Of ten, in a double. */
    LONGEST_NUMBER = 400,
    FARTHEST_EXPONENT = 10000
};

/* digits * 10^exponent. Digits that do not fit are dropped. */
struct decimal {
    uint64_t digits;
    int64_t exponent;
    bool negative, exact;
};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static const char *take_digits(const char *at, const char *end, struct decimal *decimal, bool after_point)
{
    for (; at < end && is_digit(*at); at++) {
        bool fits = decimal->digits < UINT64_MAX / 10;
        if (LIKELY(fits))
            decimal->digits = decimal->digits * 10 + (uint64_t)(*at - '0');
        decimal->exact &= fits;
        decimal->exponent += !fits - after_point;
    }
    return at;
}

static const char *take_sign(const char *at, const char *end, bool *negative)
{
    *negative = at < end && *at == '-';
    return at + (at < end && (*at == '-' || *at == '+'));
}

static bool word_to_decimal(struct word word, struct decimal *decimal)
{
    *decimal = (struct decimal){.exact = true};
    const char *end = word.text + word.length, *start = take_sign(word.text, end, &decimal->negative);
    const char *at = take_digits(start, end, decimal, false);
    if (at < end && *at == '.') {
        at = take_digits(at + 1, end, decimal, true);
        start++;
    }
    if (at == start || at == end)
        return at != start;
    if (*at != 'e' && *at != 'E')
        return false;
    bool down;
    int64_t exponent = 0;
    for (at = start = take_sign(at + 1, end, &down); at < end && is_digit(*at); at++)
        exponent = MIN(exponent * 10 + (*at - '0'), FARTHEST_EXPONENT);
    decimal->exponent += down ? -exponent : exponent;
    return at == end && at != start;
}

bool word_to_whole(struct word word, uint64_t *whole)
{
    *whole = 0;
    for (size_t i = 0; i < word.length; i++)
        if (!is_digit(word.text[i]) || __builtin_mul_overflow(*whole, 10, whole) ||
            __builtin_add_overflow(*whole, word.text[i] - '0', whole))
            return false;
    return word.length == 1 || (word.length && word.text[0] != '0');
}

/* For what takes more than one exact operation, and for nan and inf. */
static bool word_to_any_real(struct word word, struct number *number)
{
    char text[LONGEST_NUMBER + 1], *end;
    if (!word.length || word.length > LONGEST_NUMBER)
        return false;
    *(char *)mempcpy(text, word.text, word.length) = 0;
    *number = number_real(strtod(text, &end));
    return end == text + word.length;
}

bool word_to_number(struct word word, struct number *number)
{
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    struct decimal decimal;
    if (!word_to_decimal(word, &decimal))
        return word_to_any_real(word, number);
    if (!decimal.exact) {
        *number = number_whole(0);
        return word_to_whole(word, &number->whole) || word_to_any_real(word, number);
    }
    for (; decimal.digits >> 53 && decimal.exponent < 0 && decimal.digits % 10 == 0; decimal.exponent++)
        decimal.digits /= 10;
    if (!decimal.exponent && (!decimal.negative || decimal.digits <= 1ULL << 63)) {
        *number = decimal.negative ? number_integer((int64_t)-decimal.digits) : number_whole(decimal.digits);
        return true;
    }
    if (decimal.digits >> 53 || decimal.exponent < -EXACT_POWERS || decimal.exponent > EXACT_POWERS)
        return word_to_any_real(word, number);
    double size = decimal.exponent < 0 ? (double)decimal.digits / powers[-decimal.exponent]
                                       : (double)decimal.digits * powers[decimal.exponent];
    *number = number_real(decimal.negative ? -size : size);
    return true;
}

bool word_to_whole_part(struct word word, struct whole_part *part)
{
    uint64_t bytes = eight_at(word.text), digits = bytes ^ ZERO_DIGITS;
    size_t count = (unsigned)__builtin_ctzll(above_nine(digits) | 1ULL << 63) / 8;
    if (!count || word.text[count] != '.')
        return false;
    *part = (struct whole_part){first_bytes(bytes, count + 1), first_bytes(UINT64_MAX, count + 1), count + 1,
                                (int64_t)value_of_digits(digits << (64 - 8 * count)) * BILLIONTHS};
    return true;
}

bool word_to_any_time(struct word word, int decimals, int64_t *time)
{
    const uint64_t farthest = (uint64_t)FARTHEST_TIME * BILLIONTHS;
    struct decimal decimal;
    if (!word_to_decimal(word, &decimal))
        return false;
    uint64_t ticks = decimal.digits;
    int64_t exponent = decimal.exponent + decimals;
    for (; exponent > 0 && ticks; exponent--)
        if (__builtin_mul_overflow(ticks, 10, &ticks))
            return false;
    for (; exponent < 0 && ticks; exponent++)
        ticks = ticks / 10 + (exponent == -1 && ticks % 10 >= 5);
    if (ticks > farthest)
        return false;
    *time = decimal.negative ? -(int64_t)ticks : (int64_t)ticks;
    return true;
}

uint32_t word_to_colour(struct word word)
{
    char *text = word_copy(word), *at = text;
    uint32_t colour = 0;
    for (int channel = 0; channel < 3 && colour != NONE; channel++) {
        const char *start = at + strspn(at, ",");
        double share = strtod(start, &at);
        colour = at == start || !(share >= 0) ? NONE : colour << 8 | (uint32_t)(MIN(share, 1) * 255 + 0.5);
    }
    free(text);
    return colour;
}
