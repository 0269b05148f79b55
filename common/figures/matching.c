#include "common/figures/matching.h"

#include <string.h>

#include "common/figures/text.h"

enum {
    IN_BEFORE = 1,
    IN_AFTER = 2,
};

enum strictness {
    BY_RAW_NAME,
    BY_BARE_NAME_AND_TYPE,
    BY_BARE_NAME,
    STRICTNESSES,
};

struct key key_of_name(uint64_t scope, const char *name, size_t length)
{
    char plain[NAME_BUFFER];
    char *printable = text_printable(plain, name_plain(plain, name, length), SIZE_MAX);
    struct key key = key_of_text(scope, printable, strlen(printable));
    free(printable);
    return key;
}

static struct key key_of_type(const struct total *total)
{
    return key_of_name(0, total->type, strlen(total->type));
}

static size_t without_suffix(const char *name, size_t length, const char *suffix)
{
    size_t size = strlen(suffix);
    return length > size && !memcmp(name + length - size, suffix, size) ? length - size : length;
}

/* Of "solve() [{main.c} {12,1}-{30,1}]", the length of "solve". */
static size_t bare_length(const char *name)
{
    const char *lines = strstr(name, " [{");
    return without_suffix(name, lines ? (size_t)(lines - name) : strlen(name), "()");
}

struct key key_of_bare_name(uint64_t scope, const char *name)
{
    const char *call = name_without_pmpi(name);
    size_t length = name_mpi_call(&call, strlen(call));
    return length ? key_of_name(scope, call, length) : key_of_name(scope, name, bare_length(name));
}

static struct key key_of_total(const struct total *total, enum strictness strictness, const struct map *types)
{
    const char *name = total->name;
    struct key type = key_of_type(total);
    uint64_t scope = type.b ^ type.c;
    if (strictness == BY_RAW_NAME)
        return key_of_text(scope, name, strlen(name));
    name = name_without_pmpi(name);
    size_t call = name_mpi_call(&name, strlen(name));
    /* A type that both runs have keeps its names to itself, unless it is the one that every format has. */
    bool shared = map_get(types, type) == (IN_BEFORE | IN_AFTER) && strcmp(total->type, "STATE") != 0;
    if (strictness == BY_BARE_NAME && (call || !shared))
        scope = 0;
    return key_of_bare_name(scope, total->name);
}

static void note_types(struct map *types, const struct total_list *list, uint64_t side)
{
    for (size_t i = 0; i < list->count; i++) {
        struct key key = key_of_type(&list->items[i]);
        uint64_t sides = map_get(types, key);
        map_set(types, key, (sides == MAP_ABSENT ? 0 : sides) | side);
    }
}

/* Where several have one key, they match in their order. */
static void match(struct matching *matching, const struct total_list *before, const struct total_list *after,
                  enum strictness strictness, const struct map *types)
{
    struct map first = {0};
    uint64_t *next = mem_zeroed(before->count, sizeof *next);
    for (size_t i = before->count; i--;) {
        if (matching->taken[i])
            continue;
        struct key key = key_of_total(&before->items[i], strictness, types);
        next[i] = map_get(&first, key);
        map_set(&first, key, i);
    }
    for (size_t i = 0; i < after->count; i++) {
        if (matching->partners[i])
            continue;
        struct key key = key_of_total(&after->items[i], strictness, types);
        uint64_t partner = map_take(&first, key);
        if (partner == MAP_ABSENT)
            continue;
        matching->partners[i] = &before->items[partner];
        matching->taken[partner] = true;
        if (next[partner] != MAP_ABSENT)
            map_set(&first, key, next[partner]);
    }
    free(next);
    map_free(&first);
}

struct matching matching_of(const struct total_list *before, const struct total_list *after)
{
    struct matching matching = {mem_zeroed(after->count, sizeof(const struct total *)),
                                mem_zeroed(before->count, sizeof(bool))};
    struct map types = {0};
    note_types(&types, before, IN_BEFORE);
    note_types(&types, after, IN_AFTER);
    for (enum strictness strictness = 0; strictness < STRICTNESSES; strictness++)
        match(&matching, before, after, strictness, &types);
    map_free(&types);
    return matching;
}

void matching_free(struct matching *matching)
{
    free(matching->partners);
    free(matching->taken);
}
