#include "common/model/names.h"

#include <ctype.h>
#include <string.h>

enum {
    ALIAS_BYTES = 6,
    MARK_BYTES = 24
};

static bool is_blank(char byte)
{
    return (unsigned char)byte <= ' ' || byte == 0x7f;
}

size_t name_trim(const char **name)
{
    while (**name && isspace((unsigned char)**name))
        ++*name;
    size_t length = strlen(*name);
    while (length && isspace((unsigned char)(*name)[length - 1]))
        length--;
    return length;
}

static bool looks_like_alias(const char *name, size_t length)
{
    if (length < 2 || length > ALIAS_BYTES || name[0] != '@')
        return false;
    for (size_t i = 1; i < length; i++)
        if (!isalnum((unsigned char)name[i]))
            return false;
    return true;
}

size_t name_plain(char plain[NAME_BUFFER], const char *name, size_t length)
{
    for (; length && is_blank(*name); length--)
        name++;
    while (length && is_blank(name[length - 1]))
        length--;
    size_t kept = MIN(length, LIMIT_NAME_BYTES);
    for (int back = 0; back < 3 && kept < length && (name[kept] & 0xc0) == 0x80; back++)
        kept--; /* Not in the middle of a UTF-8 character. */
    for (size_t i = 0; i < kept; i++)
        plain[i] = (char)(name[i] == '"' ? '\'' : name[i] == ',' ? ';' : is_blank(name[i]) ? ' ' : name[i]);
    const char *tail = kept < length ? "..." : !kept ? "?" : looks_like_alias(name, length) ? "~" : "";
    memcpy(plain + kept, tail, strlen(tail) + 1);
    return kept + strlen(tail);
}

const char *names_add(struct names *names, uint64_t scope, const char *name, size_t length)
{
    struct key first = key_of_text(scope, name, length), key = first;
    uint64_t copies = map_get(&names->taken, first) + 1;
    char *text = memcpy(arena_zeroed(&names->arena, length + 1 + (copies ? MARK_BYTES : 0)), name, length);
    /* Punctuation only, so that a search for the name's words finds each copy. */
    while (map_get(&names->taken, key) != MAP_ABSENT) {
        size_t marked = length;
        for (uint64_t rest = copies++; rest; rest = (rest - 1) / 4)
            text[marked++] = "~^*!"[(rest - 1) % 4];
        key = key_of_text(scope, text, marked);
    }
    map_set(&names->taken, key, 0);
    if (copies)
        map_set(&names->taken, first, copies - 1);
    return text;
}

void names_free(struct names *names)
{
    map_free(&names->taken);
    arena_free(&names->arena);
}

const char *name_without_pmpi(const char *name)
{
    return strncmp(name, "PMPI_", strlen("PMPI_")) ? name : name + 1;
}

size_t name_mpi_call(const char **name, size_t length)
{
    const char *text = *name + (length > 5 && !strncmp(*name, "PMPI_", 5)), *start = text;
    length -= (size_t)(text - *name);
    if (memmem(text, length, " => ", 4))
        return 0;
    const char *bracket = memchr(text, '(', length);
    if (bracket && strncmp(text, "MPI_", 4) != 0) {
        const char *blank = memrchr(text, ' ', (size_t)(bracket - text));
        start = blank ? blank + 1 : text;
    }
    if (strncmp(start, "MPI_", 4) != 0)
        return 0;
    const char *end = bracket ? bracket : text + length;
    while (end[-1] == ' ')
        end--;
    *name = start;
    return (size_t)(end - start);
}
