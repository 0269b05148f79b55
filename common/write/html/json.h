/* Writing the data of the page: JSON that is safe inside a <script> element. */
#ifndef TOPAJE_JSON_H
#define TOPAJE_JSON_H

#include "common/io/output.h"

/* Of a name in a list of so many, the bytes that are kept. */
size_t json_name_limit(size_t names);

/* `before`, then the text as a string, made printable and cut at `limit` bytes (text.h). */
void json_text(struct output *output, const char *before, const char *text, size_t limit);
/* `before`, then the number. */
void json_whole(struct output *output, const char *before, __uint128_t number);
/* The same as a string, since JavaScript rounds what lies above 2^53. */
void json_exact(struct output *output, const char *before, __uint128_t number);

static inline const char *json_comma(size_t index)
{
    return index ? "," : "";
}

/* One number of a string that holds many: five bits a base-64 digit, lowest first, and 32 added to each
 * digit but the last. Returns the bytes it takes; with no output, it only counts. */
size_t json_packed(struct output *output, uint64_t number);

#endif
