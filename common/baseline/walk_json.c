#include "common/baseline/walk_json.h"

#include <ctype.h>
#include <string.h>

#include "common/base/limits.h"

enum {
    END = -1
};

struct walk {
    struct input *input;
    json_visitor *visit;
    void *user;
    char *text; /* Of the last string, number or word. */
    size_t length, capacity;
    char *path[JSON_DEPTH];
    size_t depth;
};

static int peek(struct walk *walk)
{
    return input_fill(walk->input, 1) ? *walk->input->at : END;
}

static bool take(struct walk *walk, int byte)
{
    bool found = peek(walk) == byte;
    walk->input->at += found;
    return found;
}

/* Returns the byte that follows them. */
static int skip_blanks(struct walk *walk)
{
    for (int byte;; walk->input->at++) {
        byte = peek(walk);
        if (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t')
            return byte;
        walk->input->line += byte == '\n';
    }
}

static bool expected(struct walk *walk, const char *what)
{
    if (peek(walk) != END)
        input_line_damage(walk->input, "not valid JSON: expected %s", what);
    else if (!walk->input->failed)
        input_line_damage(walk->input, "the JSON ends early; was the file cut?");
    return false;
}

static void append(struct walk *walk, unsigned byte)
{
    GROW_TO(walk->text, walk->capacity, walk->length + 1);
    if (walk->length < LIMIT_LINE_BYTES)
        walk->text[walk->length++] = (char)byte;
    walk->text[walk->length] = '\0';
}

static void clear_text(struct walk *walk)
{
    GROW_TO(walk->text, walk->capacity, 0U);
    walk->text[walk->length = 0] = '\0';
}

static void append_character(struct walk *walk, uint32_t code)
{
    static const unsigned leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    append(walk, code ? leads[more] | code >> 6 * more : 1);
    while (more--)
        append(walk, 0x80 | (code >> 6 * more & 0x3f));
}

/* After the backslash. `*high` is the first half of a surrogate pair that came just before, or 0. */
static bool read_escape(struct walk *walk, uint32_t *high)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    uint32_t code = 0;
    if (take(walk, 'u')) {
        for (int i = 0; i < 4; i++, walk->input->at++) {
            int digit = peek(walk);
            if (!isxdigit(digit))
                return expected(walk, "four hexadecimal digits");
            code = code << 4 | (uint32_t)(isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10);
        }
    } else {
        const char *letter = peek(walk) > 0 ? strchr(letters, peek(walk)) : NULL;
        if (!letter)
            return expected(walk, "an escape after the backslash");
        code = (uint32_t)meanings[letter - letters];
        walk->input->at++;
    }
    if (*high && code >> 10 == 0xdc00 >> 10) {
        code = 0x10000 + ((*high & 0x3ff) << 10 | (code & 0x3ff));
        walk->length -= 3;
    }
    *high = code >> 10 == 0xd800 >> 10 ? code : 0;
    append_character(walk, code);
    return true;
}

static bool read_string(struct walk *walk)
{
    if (!take(walk, '"'))
        return expected(walk, "a name in quotes");
    clear_text(walk);
    for (uint32_t high = 0; !take(walk, '"');) {
        int byte = peek(walk);
        if (byte < ' ')
            return expected(walk, "a closing quote");
        walk->input->at++;
        if (byte != '\\') {
            append(walk, (unsigned)byte);
            high = 0;
        } else if (!read_escape(walk, &high)) {
            return false;
        }
    }
    return true;
}

static bool skip_digits(const char **text)
{
    const char *start = *text;
    while (isdigit((unsigned char)**text))
        ++*text;
    return *text > start;
}

static bool is_number(const char *text)
{
    text += *text == '-';
    if (*text == '0')
        text++;
    else if (!skip_digits(&text))
        return false;
    if (*text == '.' && (text++, !skip_digits(&text)))
        return false;
    if (*text != 'e' && *text != 'E')
        return !*text;
    text += text[1] == '+' || text[1] == '-' ? 2 : 1;
    return skip_digits(&text) && !*text;
}

/* A number, true, false or null. */
static bool read_word(struct walk *walk, enum json_kind *kind)
{
    clear_text(walk);
    for (int byte; (byte = peek(walk), isalnum(byte) || byte == '.' || byte == '-' || byte == '+');
         walk->input->at++)
        append(walk, (unsigned)byte);
    if (is_number(walk->text))
        *kind = JSON_NUMBER;
    else if (!strcmp(walk->text, "null"))
        *kind = JSON_NULL;
    else if (!strcmp(walk->text, "true") || !strcmp(walk->text, "false"))
        *kind = JSON_BOOLEAN;
    else
        return expected(walk, "a value");
    return true;
}

static bool read_value(struct walk *walk, bool shown);

static bool read_member(struct walk *walk, bool named, bool shown)
{
    if (named) {
        skip_blanks(walk);
        if (!read_string(walk))
            return false;
        skip_blanks(walk);
        if (!take(walk, ':'))
            return expected(walk, "a colon");
    }
    walk->path[walk->depth++] = named && shown ? mem_printf("%s", walk->text) : NULL;
    bool whole = read_value(walk, shown);
    free(walk->path[--walk->depth]);
    return whole;
}

/* After the opening bracket. */
static bool read_members(struct walk *walk, bool object, bool shown)
{
    int closer = object ? '}' : ']';
    if (walk->depth == JSON_DEPTH) {
        input_line_damage(walk->input, "the JSON is nested more than %d deep", JSON_DEPTH);
        return false;
    }
    if (skip_blanks(walk) == closer)
        return take(walk, closer);
    do {
        if (!read_member(walk, object, shown))
            return false;
        skip_blanks(walk);
    } while (take(walk, ','));
    return take(walk, closer) || expected(walk, "a comma or a closing bracket");
}

static bool read_value(struct walk *walk, bool shown)
{
    int first = skip_blanks(walk);
    struct json_value value = {JSON_STRING, "", walk->path, walk->depth};
    if (take(walk, '{') || take(walk, '[')) {
        value.kind = first == '{' ? JSON_OBJECT : JSON_ARRAY;
        return read_members(walk, first == '{', shown && walk->visit(walk->user, &value));
    }
    if (!(first == '"' ? read_string(walk) : read_word(walk, &value.kind)))
        return false;
    value.text = walk->text;
    if (shown)
        walk->visit(walk->user, &value);
    return true;
}

bool walk_json(struct input *input, json_visitor *visit, void *user)
{
    struct walk walk = {input, visit, .user = user};
    size_t have = input_fill(input, 3);
    input->line = 1;
    if (have >= 2 && (!memcmp(input->at, "\xff\xfe", 2) || !memcmp(input->at, "\xfe\xff", 2))) {
        input_line_damage(input, "this is UTF-16; save it as UTF-8");
        return false;
    }
    if (have >= 3 && !memcmp(input->at, "\xef\xbb\xbf", 3))
        input->at += 3;
    bool whole =
        read_value(&walk, true) && (skip_blanks(&walk) == END || expected(&walk, "the end of the file"));
    free(walk.text);
    return whole && !input->failed;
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
