/* JSON's numbers, read from their text, so that no digit of a time is lost. */
#ifndef TOPAJE_CHROME_DECIMAL_H
#define TOPAJE_CHROME_DECIMAL_H

#include "common/model/event.h"

/* A time, a base and a duration of these sizes can be added without overflow. */
#define FARTHEST_NANOSECONDS 4000000000000000000

/* The number times 10^decimals, rounded a half away from zero. False if the text is no number, or if the
 * result lies past FARTHEST_NANOSECONDS either way. */
bool decimal_scale(const char *text, size_t length, int decimals, int64_t *result);
/* False unless the text is a whole number of 64 bits that would be printed just so. */
bool decimal_is_plain_integer(const char *text, struct number *number);

#endif
