#include "paraver2paje/callers.h"

#include <string.h>

#include "common/io/files.h"

enum {
    FIRST_CALLER_LINE = 80000001,
    MAX_LEVELS = 100,
    MAX_SITES = LIMIT_NAMES / 4,
};

static const struct flaw_kind flaw_too_many_callers = {.what = "callers beyond the limit of call sites",
                                                       .advice = "they are left out of the sites",
                                                       .harmless = true};

/* The values that one level has in a record, or 0. */
struct level {
    uint64_t function, line;
};

void callers_open(struct callers *callers, const struct labels *labels)
{
    for (uint64_t level = 0; level < MAX_LEVELS; level++)
        callers->labelled |= labels_type(labels, EXTRAE_FIRST_CALLER + level) != NULL;
}

/* NULL for an address that Extrae could not name. It may file a label under the low half of an address. */
static const char *useful_label(const struct labels *labels, uint64_t type, uint64_t value)
{
    const struct declaration *declaration = labels_type(labels, type);
    const char *label = labels_value(labels, declaration, value);
    label = label ? label : labels_value(labels, declaration, (uint32_t)value);
    return value && label && !strstr(label, "Unresolved") && !strstr(label, "_NOT_Found") ? label : NULL;
}

/* A long label comes as "short..name [whole name]". The caller frees the result. */
static char *whole_label(const char *label)
{
    const char *dots = strstr(label, ".."), *bracket = dots ? strstr(dots, " [") : NULL;
    if (!bracket || !text_ends_with(label, "]"))
        return mem_printf("%s", label);
    return mem_printf("%.*s", (int)strlen(bracket + 2) - 1, bracket + 2);
}

/* The label is "12 (file.c, program)", "12 (file.c) [program]", or a shortened one with that in brackets.
 * Returns the file for the caller to free, or NULL. */
static char *file_and_line(const char *label, uint32_t *line)
{
    char *whole = whole_label(label), *file = NULL;
    const char *at = whole;
    uint64_t number;
    if (scan_unsigned(&at, &number) && number <= UINT32_MAX && scan_literal(&at, " (")) {
        *line = (uint32_t)number;
        file = mem_printf("%.*s", (int)strcspn(at, ",)"), at);
    }
    free(whole);
    return file;
}

static uint32_t define_level(const struct types *types, uint64_t index, struct level level, uint32_t caller)
{
    const char *function_label = useful_label(types->labels, EXTRAE_FIRST_CALLER + index, level.function);
    const char *line_label = useful_label(types->labels, FIRST_CALLER_LINE + index, level.line);
    uint32_t line = 0;
    char *function = function_label ? whole_label(function_label) : NULL;
    char *file = line_label ? file_and_line(line_label, &line) : NULL;
    uint32_t site = defs_site(types->defs, function, file, line, caller);
    free(function);
    free(file);
    return site;
}

static uint32_t site_of_level(struct callers *callers, const struct types *types, uint64_t index,
                              struct level level, uint32_t caller)
{
    struct key key = {level.function, level.line, index << 32 | caller};
    uint64_t site = map_get(&callers->sites, key);
    if (site != MAP_ABSENT)
        return (uint32_t)site;
    if (callers->sites.count >= MAX_SITES) {
        diagnostics_flaw(types->defs->diagnostics, &flaw_too_many_callers, 1);
        return NO_SITE;
    }
    site = define_level(types, index, level, caller);
    map_set(&callers->sites, key, site);
    return (uint32_t)site;
}

/* Returns how many levels the record has. */
static uint64_t read_levels(const uint64_t *pairs, size_t count, struct level levels[MAX_LEVELS])
{
    uint64_t used = 0;
    for (const uint64_t *pair = pairs; pair + 1 < pairs + count; pair += 2) {
        bool is_line = pair[0] >= FIRST_CALLER_LINE;
        uint64_t index = pair[0] - (is_line ? FIRST_CALLER_LINE : EXTRAE_FIRST_CALLER);
        if (index >= MAX_LEVELS)
            continue;
        while (used <= index)
            levels[used++] = (struct level){0};
        *(is_line ? &levels[index].line : &levels[index].function) = pair[1];
    }
    return used;
}

/* The place, plus 1, of the last MPI call that begins among those events; or 0. */
static size_t find_call(const struct types *types, const struct events *out, size_t first)
{
    for (size_t place = out->count; place > first; place--) {
        const struct event *event = &out->items[place - 1];
        if (event->kind == EVENT_SWITCH && event->value != NONE && types->items[event->flat.source]->mpi)
            return place;
    }
    return 0;
}

static bool are_together(const struct defs *defs, const struct event *one, const struct event *other)
{
    return one->time == other->time &&
           track_at(defs, one->track)->owner == track_at(defs, other->track)->owner;
}

/* Whether a call is awaited must not depend on the needs, since it decides where a batch ends. */
void callers_take(struct callers *callers, const struct types *types, const uint64_t *pairs, size_t count,
                  struct events *out, size_t first)
{
    size_t own = find_call(types, out, first), awaited = callers->awaited;
    callers->awaited = 0;
    if (!own && !(awaited && awaited <= first && first < out->count &&
                  are_together(types->defs, &out->items[awaited - 1], &out->items[first])))
        return;
    struct level levels[MAX_LEVELS];
    uint64_t used = read_levels(pairs, count, levels);
    callers->awaited = used ? 0 : own;
    if (!(types->needs & NEED_SITES) || types->unnamed)
        return;
    uint32_t site = NO_SITE;
    while (used--)
        if (levels[used].function || levels[used].line)
            site = site_of_level(callers, types, used, levels[used], site);
    struct event *call = &out->items[(own ? own : awaited) - 1];
    call->flat.site = site;
    call->flags |= site == NO_SITE ? 0 : FLAG_SITE;
}

void callers_free(struct callers *callers)
{
    map_free(&callers->sites);
}
