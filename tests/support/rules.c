#include "tests/support/rules.h"

#include <string.h>

#include "common/base/map.h"
#include "common/base/scan.h"

enum {
    MAX_TOKENS = 20,
    MAX_IDS = 512,
    LINE_BYTES = 4096
};

enum scope {
    TYPES,
    CONTAINERS,
    VALUES,
    NAMES,
    KEYS,
    LATEST,
    DEPTHS,
    SCOPES
};

struct checker {
    struct tally *tally;
    struct map map;
    struct {
        char name[32];
        size_t fields;
    } events[MAX_IDS], *defining;
    char *tokens[MAX_TOKENS];
    size_t count;
    uint64_t open_states, latest, half_time;
    struct key half; /* Of a link whose other half must come next. */
    bool has_half, in_body, ended;
    bool has_container; /* Only the comment comes before the first, and is in no row. */
};

/* False if the text is longer than a word. */
static bool pack(const char *text, uint64_t *word)
{
    for (int i = 0; i < 8 && *text; i++)
        *word = *word << 8 | (unsigned char)*text++;
    return !*text;
}

static struct key key_of(enum scope scope, const char *first, const char *second)
{
    struct key key = {.a = SCOPES + scope};
    if (pack(first, &key.b) && pack(second, &key.c))
        return key;
    key = key_of_text(scope, first, strlen(first));
    key.b += key_of_text(scope, second, strlen(second)).c;
    return key;
}

static bool known(const struct checker *checker, enum scope scope, const char *first, const char *second)
{
    return map_get(&checker->map, key_of(scope, first, second)) != MAP_ABSENT;
}

static bool declare(struct checker *checker, enum scope scope, const char *first, const char *second)
{
    bool fresh = !known(checker, scope, first, second);
    map_set(&checker->map, key_of(scope, first, second), 0);
    return fresh;
}

/* Such a file has no root of ours, and its containers may share a name. */
static bool has_own_tree(const struct checker *checker)
{
    return !known(checker, CONTAINERS, "@0", "");
}

static const char *split(struct checker *checker, char *line)
{
    for (checker->count = 0; *line; line++) {
        if (checker->count == MAX_TOKENS)
            return "too many tokens";
        checker->tokens[checker->count++] = line;
        bool quoted = *line == '"';
        size_t length = quoted ? strcspn(line + 1, "\"") + 2 : strcspn(line, " \"#'%");
        if (quoted ? length == 2 || !line[length - 1] : !length)
            return "an empty or unclosed token";
        line += length;
        if (!*line)
            break;
        if (*line != ' ' || !line[1])
            return "a token that needs quotes, or a stray blank";
        *line = 0;
    }
    return NULL;
}

static const char *take_header(struct checker *checker, const char *line)
{
    uint64_t id;
    const char *name;
    if (checker->in_body)
        return "a definition after the first event";
    if (scan_literal(&line, "%EventDef Paje")) {
        int length = (int)scan_word(&line, &name);
        if (!scan_unsigned(&line, &id) || id >= MAX_IDS)
            return "a bad event id";
        checker->defining = &checker->events[id];
        snprintf(checker->defining->name, sizeof checker->defining->name, "%.*s", length, name);
    } else if (line[1] == ' ' && checker->defining) {
        checker->defining->fields++;
    }
    return NULL;
}

static bool take_time(const char *text, uint64_t *time)
{
    uint64_t seconds, fraction;
    if (!scan_unsigned(&text, &seconds) || !scan_literal(&text, "."))
        return false;
    size_t digits = strlen(text);
    if (digits > 9 || !scan_unsigned(&text, &fraction) || *text)
        return false;
    for (; digits < 9; digits++)
        fraction *= 10;
    *time = seconds * 1000000000 + fraction;
    return true;
}

static bool in_order(struct checker *checker, uint64_t time, const char *container, const char *type)
{
    struct key key = key_of(LATEST, container, type);
    uint64_t before = map_get(&checker->map, key);
    map_set(&checker->map, key, time);
    return before == MAP_ABSENT || before <= time;
}

static const char *take_state(struct checker *checker, bool push)
{
    char **token = checker->tokens;
    struct key key = key_of(DEPTHS, token[2], token[3]);
    uint64_t depth = map_get(&checker->map, key);
    depth = depth == MAP_ABSENT ? 0 : depth;
    if (push ? !known(checker, VALUES, token[4], token[3]) : !depth)
        return push ? "a value that is not declared" : "a pop of nothing";
    map_set(&checker->map, key, push ? depth + 1 : depth - 1);
    checker->open_states += push ? 1 : UINT64_MAX;
    checker->tally->states += push;
    return NULL;
}

static const char *take_half(struct checker *checker, uint64_t time, bool start)
{
    char **token = checker->tokens;
    struct key key = key_of(KEYS, token[6], token[5]);
    if (!known(checker, CONTAINERS, token[4], "") || !known(checker, VALUES, token[5], token[3]))
        return "a link's end or value that is not declared";
    checker->has_half = !checker->has_half;
    if (checker->has_half) {
        checker->half = key;
        checker->half_time = time;
        return declare(checker, KEYS, token[6], "") ? NULL : "a key that is used again";
    }
    if (memcmp(&key, &checker->half, sizeof key) != 0 || time < checker->half_time)
        return "halves that do not match, or the later one first";
    checker->tally->links++;
    checker->tally->backward_messages +=
        start && known(checker, NAMES, token[5], "PTP") && !has_own_tree(checker);
    return in_order(checker, time, token[2], token[3]) ? NULL : "links out of the order of their later ends";
}

static const char *take_definition(struct checker *checker, const char *event)
{
    char **token = checker->tokens;
    if (strcmp(token[2], "0") != 0 && !known(checker, TYPES, token[2], ""))
        return "a type that is not declared";
    if (strcmp(event, "DefineEntityValue") != 0)
        return declare(checker, TYPES, token[1], "") ? NULL : "an alias that is used again";
    declare(checker, NAMES, token[1], token[3]);
    return declare(checker, VALUES, token[1], token[2]) && declare(checker, NAMES, token[3], token[2])
               ? NULL
               : "a value that is declared again";
}

static const char *take_container(struct checker *checker, uint64_t time, bool create)
{
    char **token = checker->tokens;
    checker->has_container = true;
    if (create)
        return declare(checker, CONTAINERS, token[2], "") &&
                       (has_own_tree(checker) || declare(checker, NAMES, token[5], "")) &&
                       known(checker, TYPES, token[3], "")
                   ? NULL
                   : "a container that is not unique, or of no type";
    uint64_t last = map_get(&checker->map, key_of(LATEST, token[3], ""));
    checker->ended = !strcmp(token[3], has_own_tree(checker) ? "0" : "@0");
    if (checker->ended ? time + has_own_tree(checker) <= checker->latest : last != MAP_ABSENT && time < last)
        return "a container that ends too early";
    return NULL;
}

static const char *take_event(struct checker *checker, const char *event)
{
    char **token = checker->tokens;
    uint64_t time;
    if (!take_time(token[1], &time))
        return "a bad time";
    const char *fault = strstr(event, "Container") ? take_container(checker, time, event[0] == 'C') : NULL;
    checker->latest = MAX(checker->latest, time);
    if (strstr(event, "Container"))
        return fault;
    if (!known(checker, CONTAINERS, token[2], "") || !known(checker, TYPES, token[3], ""))
        return "a container or type that is not declared";
    if (strstr(event, "Link"))
        return take_half(checker, time, event[0] == 'S');
    if (!in_order(checker, time, token[2], token[3]))
        return "a step back in time";
    uint64_t last = map_get(&checker->map, key_of(LATEST, token[2], ""));
    map_set(&checker->map, key_of(LATEST, token[2], ""), last == MAP_ABSENT ? time : MAX(last, time));
    checker->tally->samples += !strcmp(event, "SetVariable");
    checker->tally->instants += !strcmp(event, "NewEvent");
    return strstr(event, "State") ? take_state(checker, !strcmp(event, "PushState")) : NULL;
}

static const char *take_line(struct checker *checker, char *line, size_t length)
{
    if (length >= LINE_BYTES || line[length - 1] != '\n' || checker->ended)
        return "a line that is too long, unfinished or after the root's end";
    line[--length] = 0;
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)line[i] < ' ' || (line[i] == ',' && checker->has_container))
            return "a control byte or a comma";
    if (line[0] == '%')
        return take_header(checker, line);
    checker->in_body = true;
    const char *fault = split(checker, line), *first = line;
    uint64_t id;
    if (fault || !scan_unsigned(&first, &id) || id >= MAX_IDS ||
        checker->events[id].fields + 1 != checker->count || checker->count < 4)
        return fault ? fault : "fields that are not those of the header";
    const char *event = checker->events[id].name;
    return !strncmp(event, "Define", 6) ? take_definition(checker, event) : take_event(checker, event);
}

const char *rules_check(FILE *paje, struct tally *tally)
{
    struct checker checker = {.tally = tally};
    *tally = (struct tally){0};
    declare(&checker, CONTAINERS, "0", "");
    const char *fault = NULL;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; !fault && (length = getline(&line, &capacity, paje)) > 0; tally->line++)
        fault = take_line(&checker, line, (size_t)length);
    if (!fault && tally->line && (!checker.ended || checker.open_states || checker.has_half))
        fault = "something is left open";
    free(line);
    map_free(&checker.map);
    return fault;
}
