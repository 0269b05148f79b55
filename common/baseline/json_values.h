/* Shows each value of a JSON text with its path, as yajl parses it. */
#ifndef TOPAJE_JSON_VALUES_H
#define TOPAJE_JSON_VALUES_H

#include "common/io/input.h"

enum {
    JSON_DEPTH = 8 /* Deeper values are not shown. */
};

enum json_kind {
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_NUMBER,
    JSON_BOOLEAN,
    JSON_NULL,
};

struct json_value {
    enum json_kind kind;
    const char *text; /* A string, or a number or a word as it is spelled. */
    const char *const
        *path; /* The names of the members that lead to it, with NULL for an item of an array. */
    size_t depth;
};

/* Whether the member at that level of the value's path, from 0, has this name. */
bool json_key_is(const struct json_value *value, size_t level, const char *key);

/* For an object or an array, it returns whether to be shown what that holds. */
typedef bool json_visitor(void *user, const struct json_value *value);

/* Returns false, having reported damage, if the input is not one whole JSON value. */
bool json_visit(struct input *input, json_visitor *visitor, void *user);

/* A number times 10^decimals, rounded to the nearest. False if it is negative, or 2^100 or more. */
bool json_scaled(const char *number, int decimals, __uint128_t *result);

#endif
