/* Writing JSON, value by value. Each function takes the member's name, which is NULL inside an array. */
#ifndef TOPAJE_EMIT_H
#define TOPAJE_EMIT_H

#include "common/io/output.h"

enum {
    EMIT_DEPTH = 16
};

/* Starts zeroed, apart from the first three fields. */
struct emitter {
    struct output *output;
    /* If not 0, the JSON is for a <script> element. A text is then made printable, cut at so many bytes
     * (text.h) and has no '<'; a number that JavaScript would round becomes a string. */
    size_t script_text_limit;
    size_t timeline_limit; /* If not 0, the account of time lists no more timelines than this. */
    struct emit_level {
        char closer;
        bool one_line, filled;
    } levels[EMIT_DEPTH];
    size_t depth;
};

/* Each of these four lasts until its emit_end(). The last two put all that they hold on one line. */
void emit_object(struct emitter *json, const char *key);
void emit_array(struct emitter *json, const char *key);
void emit_row(struct emitter *json, const char *key);
void emit_list(struct emitter *json, const char *key);
void emit_end(struct emitter *json);

/* NULL is null. A byte that is no part of a UTF-8 character becomes the four characters \xNN. */
void emit_text(struct emitter *json, const char *key, const char *text);
void emit_whole(struct emitter *json, const char *key, __uint128_t number);
void emit_integer(struct emitter *json, const char *key, __int128_t number);
/* With nine decimals, so nothing is rounded. */
void emit_seconds(struct emitter *json, const char *key, __int128_t nanoseconds);
/* To nine significant digits; null unless it is finite. */
void emit_real(struct emitter *json, const char *key, double number);
void emit_bool(struct emitter *json, const char *key, bool truth);
void emit_null(struct emitter *json, const char *key);
/* A value as it is, or the start of one whose rest the caller writes to the output. */
void emit_verbatim(struct emitter *json, const char *key, const char *text);

#endif
