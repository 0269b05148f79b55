#include "common/baseline/json_values.h"

#include <string.h>
#include <yajl/yajl_parse.h>

struct text {
    char *bytes;
    size_t capacity;
};

struct visit {
    json_visitor *visitor;
    void *user;
    struct text text, keys[JSON_DEPTH];
    const char *path[JSON_DEPTH];
    size_t depth;
    size_t hidden; /* How many of the open objects and arrays the visitor does not want to see into. */
};

static const char *copy_text(struct text *text, const void *bytes, size_t size)
{
    GROW_TO(text->bytes, text->capacity, size);
    *(char *)mempcpy(text->bytes, bytes, size) = '\0';
    return text->bytes;
}

static bool show(struct visit *visit, enum json_kind kind, const void *bytes, size_t size)
{
    return !visit->hidden &&
           visit->visitor(visit->user, &(struct json_value){kind, copy_text(&visit->text, bytes, size),
                                                            visit->path, visit->depth});
}

/* yajl goes on for as long as its callbacks return 1. */
static int on_null(void *visit)
{
    show(visit, JSON_NULL, "null", 4);
    return 1;
}

static int on_boolean(void *visit, int truth)
{
    show(visit, JSON_BOOLEAN, truth ? "true" : "false", truth ? 4 : 5);
    return 1;
}

static int on_number(void *visit, const char *text, size_t size)
{
    show(visit, JSON_NUMBER, text, size);
    return 1;
}

static int on_string(void *visit, const unsigned char *text, size_t size)
{
    show(visit, JSON_STRING, text, size);
    return 1;
}

static int on_key(void *user, const unsigned char *text, size_t size)
{
    struct visit *visit = user;
    if (!visit->hidden)
        visit->path[visit->depth - 1] = copy_text(&visit->keys[visit->depth - 1], text, size);
    return 1;
}

static int descend(struct visit *visit, enum json_kind kind)
{
    if (show(visit, kind, "", 0) && visit->depth < JSON_DEPTH)
        visit->path[visit->depth++] = NULL;
    else
        visit->hidden++;
    return 1;
}

static int on_object(void *visit)
{
    return descend(visit, JSON_OBJECT);
}

static int on_array(void *visit)
{
    return descend(visit, JSON_ARRAY);
}

static int on_end(void *user)
{
    struct visit *visit = user;
    *(visit->hidden ? &visit->hidden : &visit->depth) -= 1;
    return 1;
}

/* Returns false, having reported damage, if the text is not one JSON value. */
static bool feed_parser(yajl_handle parser, struct input *input)
{
    input->line = 1;
    for (size_t size; (size = input_fill(input, 1));) {
        bool valid = yajl_parse(parser, input->at, size) == yajl_status_ok;
        for (const uint8_t *end = input->at + (valid ? size : MIN(size, yajl_get_bytes_consumed(parser)));
             input->at < end;)
            input->line += *input->at++ == '\n';
        if (!valid) {
            char *cause = (char *)yajl_get_error(parser, 0, NULL, 0);
            input_line_damage(input, "not valid JSON (%.*s)", (int)strcspn(cause, "\n"), cause);
            yajl_free_error(parser, (unsigned char *)cause);
            return false;
        }
    }
    bool whole = yajl_complete_parse(parser) == yajl_status_ok;
    if (!whole && !input->failed)
        input_line_damage(input, "the JSON ends early");
    return whole && !input->failed;
}

bool json_visit(struct input *input, json_visitor *visitor, void *user)
{
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,   NULL,     on_number, on_string,
                                             on_object, on_key,     on_end, on_array, on_end};
    size_t have = input_fill(input, 3);
    if (have >= 2 && (!memcmp(input->at, "\xff\xfe", 2) || !memcmp(input->at, "\xfe\xff", 2))) {
        input_damage(input, "this is UTF-16; save it as UTF-8");
        return false;
    }
    if (have >= 3 && !memcmp(input->at, "\xef\xbb\xbf", 3))
        input->at += 3;
    struct visit visit = {visitor, .user = user};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &visit);
    if (!parser)
        mem_exhausted();
    bool whole = feed_parser(parser, input);
    yajl_free(parser);
    free(visit.text.bytes);
    for (size_t i = 0; i < JSON_DEPTH; i++)
        free(visit.keys[i].bytes);
    return whole;
}

bool json_key_is(const struct json_value *value, size_t level, const char *key)
{
    return level < value->depth && value->path[level] && !strcmp(value->path[level], key);
}

bool json_scaled(const char *number, int decimals, __uint128_t *result)
{
    const __uint128_t limit = (__uint128_t)1 << 100;
    const long far = 1L << 28; /* Further than any digit can lie from the point. */
    size_t length = strcspn(number, "eE");
    long exponent = number[length] ? strtol(number + length + 1, NULL, 10) : 0;
    long whole_digits = (long)strcspn(number, ".eE") + MAX(MIN(exponent, far), -far) + decimals;
    if (*number == '-')
        return false;
    *result = 0;
    for (size_t at = 0; whole_digits >= 0 && *result < limit && (at < length || *result); whole_digits--) {
        at += at < length && number[at] == '.';
        unsigned digit = at < length ? (unsigned)(number[at++] - '0') : 0;
        *result = whole_digits ? *result * 10 + digit : *result + (digit >= 5);
    }
    return *result < limit;
}
