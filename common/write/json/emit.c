#include "common/write/json/emit.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "common/figures/text.h"

static void new_line(const struct emitter *json)
{
    char *at = output_room(json->output);
    *at++ = '\n';
    memset(at, ' ', 2 * json->depth);
    json->output->at = at + 2 * json->depth;
}

/* Keys are the program's own words, so they need no escaping. */
void emit_verbatim(struct emitter *json, const char *key, const char *text)
{
    if (json->depth) {
        struct emit_level *level = &json->levels[json->depth - 1];
        if (level->filled)
            output_text(json->output, level->one_line ? ", " : ",");
        if (!level->one_line)
            new_line(json);
        level->filled = true;
    }
    char *at = output_room(json->output);
    if (key)
        at = stpcpy(stpcpy(stpcpy(at, "\""), key), "\": ");
    json->output->at = stpcpy(at, text);
}

static void put_number(struct emitter *json, const char *key, struct short_text number)
{
    bool quoted = json->script_text_limit && strlen(number.text) > DBL_DIG;
    emit_verbatim(json, key, quoted ? "" : number.text);
    if (quoted)
        output_printf(json->output, "\"%s\"", number.text);
}

static void open_level(struct emitter *json, const char *key, bool object, bool one_line)
{
    emit_verbatim(json, key, object ? "{" : "[");
    one_line |= json->depth && json->levels[json->depth - 1].one_line;
    json->levels[json->depth++] = (struct emit_level){object ? '}' : ']', one_line, .filled = false};
}

void emit_object(struct emitter *json, const char *key)
{
    open_level(json, key, true, false);
}

void emit_array(struct emitter *json, const char *key)
{
    open_level(json, key, false, false);
}

void emit_row(struct emitter *json, const char *key)
{
    open_level(json, key, true, true);
}

void emit_list(struct emitter *json, const char *key)
{
    open_level(json, key, false, true);
}

void emit_end(struct emitter *json)
{
    const struct emit_level *level = &json->levels[--json->depth];
    if (level->filled && !level->one_line)
        new_line(json);
    output_bytes(json->output, &level->closer, 1);
    if (!json->depth)
        new_line(json);
}

void emit_text(struct emitter *json, const char *key, const char *text)
{
    emit_verbatim(json, key, text ? "\"" : "null");
    if (!text)
        return;
    char *printable = NULL;
    if (json->script_text_limit)
        text = printable = text_printable(text, strlen(text), json->script_text_limit);
    for (size_t left = strlen(text), size; left; text += MAX(size, 1), left -= MAX(size, 1)) {
        uint32_t code;
        size = text_character(text, left, &code);
        if (!size)
            output_printf(json->output, "\\\\x%02x", (unsigned char)*text);
        else if (!text_is_harmless(code) || (printable && code == '<'))
            output_printf(json->output, "\\u%04x", code);
        else if (code == '"' || code == '\\')
            output_printf(json->output, "\\%c", *text);
        else
            output_bytes(json->output, text, size);
    }
    output_text(json->output, "\"");
    free(printable);
}

void emit_whole(struct emitter *json, const char *key, __uint128_t number)
{
    put_number(json, key, show_whole(number));
}

void emit_integer(struct emitter *json, const char *key, __int128_t number)
{
    put_number(json, key, show_signed(number));
}

void emit_seconds(struct emitter *json, const char *key, __int128_t nanoseconds)
{
    put_number(json, key, show_seconds(nanoseconds, 9));
}

void emit_real(struct emitter *json, const char *key, double number)
{
    emit_verbatim(json, key, isfinite(number) ? "" : "null");
    if (isfinite(number))
        output_printf(json->output, "%.9g", number);
}

void emit_bool(struct emitter *json, const char *key, bool truth)
{
    emit_verbatim(json, key, truth ? "true" : "false");
}

void emit_null(struct emitter *json, const char *key)
{
    emit_verbatim(json, key, "null");
}
