/* Reads a JSON text of any length (RFC 8259), and shows each value as it passes. */
#ifndef TOPAJE_WALK_JSON_H
#define TOPAJE_WALK_JSON_H

#include "common/io/input.h"

enum {
    JSON_DEPTH = 64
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
    const char *text;  /* A string in UTF-8, with byte 1 for a NUL; or a number or a word as it is spelled. */
    char *const *path; /* The names of the members that lead to it, with NULL for an item of an array. */
    size_t depth;
};

/* For an object or an array, it returns whether to be shown what that holds. */
typedef bool json_visitor(void *user, const struct json_value *value);

/* Returns false, having reported damage, if the input is not one whole JSON value. */
bool walk_json(struct input *input, json_visitor *visit, void *user);

/* A number times 10^decimals, rounded to the nearest. False if it is negative, or 2^100 or more. */
bool json_scaled(const char *number, int decimals, __uint128_t *result);

#endif
