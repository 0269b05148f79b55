#include "paraver2paje/labels.h"

#include <inttypes.h>
#include <string.h>

static const struct flaw_kind flaw_unread_line = {.what = "lines that are not understood",
                                                  .advice = "the names or colours in them are lost",
                                                  .of_file = true};
static const struct flaw_kind flaw_empty_pcf = {
    .what = "empty .pcf files", .advice = "states and events are named by their numbers", .of_file = true};

enum {
    INDEX_STATE,
    INDEX_COLOUR,
    INDEX_TYPE,
    INDEX_VALUE
};
enum {
    MAX_PRECISION = 22,     /* A PRECISION line with more decimals is ignored, with a warning. */
    MAX_DECLARATIONS = 1024 /* Of one type. The values of earlier ones are named by their numbers. */
};

static void store(struct labels *labels, struct key key, const void *item)
{
    GROW_TO(labels->items, labels->capacity, labels->count);
    labels->items[labels->count] = item;
    map_set(&labels->index, key, labels->count++);
}

static const void *fetch(const struct labels *labels, struct key key)
{
    uint64_t index = map_get(&labels->index, key);
    return index == MAP_ABSENT ? NULL : labels->items[index];
}

/* Takes a number that ends at a blank or with the line. Values span both the signed and the unsigned range.
 */
static bool take_number(const char **text, uint64_t *number)
{
    int64_t negative;
    if (!scan_unsigned(text, number)) {
        if (!scan_signed(text, &negative))
            return false;
        *number = (uint64_t)negative;
    }
    bool blank = !**text || **text == ' ' || **text == '\t';
    scan_blanks(text);
    return blank;
}

static const char *keep_label(struct labels *labels, const char *text)
{
    size_t length = strlen(text);
    bool quoted = length > 1 && text[0] == '"' && text[length - 1] == '"';
    return arena_text(&labels->arena, text + quoted, length - 2 * (size_t)quoted);
}

static bool take_colour(struct labels *labels, uint64_t number, const char *text)
{
    uint64_t colour = 0, part;
    for (const char *before = "{,,"; *before; before++) {
        scan_blanks(&text);
        if (*text++ != *before || !scan_unsigned(&text, &part))
            return false;
        colour = colour << 8 | MIN(part, 255);
    }
    map_set(&labels->index, (struct key){INDEX_COLOUR, number, 0}, colour);
    return true;
}

static bool declare_type(struct labels *labels, const char *text)
{
    uint64_t type;
    if (!take_number(&text, &type))
        return false;
    if (!*text)
        return true;
    struct declaration *declaration = arena_zeroed(&labels->arena, sizeof *declaration);
    *declaration = (struct declaration){labels_type(labels, type), labels->group, keep_label(labels, text)};
    store(labels, (struct key){INDEX_TYPE, type, 0}, declaration);
    return true;
}

static bool take_keyword(struct labels *labels, const char *line)
{
    static const char *const ignored[] = {"DEFAULT_OPTIONS", "DEFAULT_SEMANTIC", "GRADIENT_COLOR",
                                          "GRADIENT_NAMES"};
    bool in_group = labels->section >= SECTION_TYPES;
    uint64_t precision;
    if (!strcmp(line, "EVENT_TYPE")) {
        labels->section = SECTION_TYPES;
        labels->group = arena_zeroed(&labels->arena, sizeof *labels->group);
    } else if (!strcmp(line, "STATES") || !strcmp(line, "STATES_COLOR")) {
        labels->section = line[6] ? SECTION_COLOURS : SECTION_STATES;
    } else if (in_group && !strcmp(line, "VALUES")) {
        labels->section = SECTION_VALUES;
    } else if (in_group && scan_literal(&line, "PRECISION") && scan_unsigned(&line, &precision)) {
        if (precision > MAX_PRECISION)
            return false;
        labels->group->precision = (unsigned)precision;
        labels->group->has_precision = true;
    } else {
        for (size_t i = 0; i < COUNT_OF(ignored); i++)
            if (!strcmp(line, ignored[i]))
                labels->section = SECTION_OF_DISPLAY;
        return labels->section == SECTION_OF_DISPLAY;
    }
    return true;
}

bool labels_take_line(struct labels *labels, const char *line)
{
    uint64_t number;
    scan_blanks(&line);
    if (!*line || *line == '#' || take_keyword(labels, line))
        return true;
    if (labels->section == SECTION_NONE || !take_number(&line, &number))
        return false;
    if (labels->section == SECTION_COLOURS)
        return take_colour(labels, number, line);
    if (labels->section == SECTION_TYPES)
        return declare_type(labels, line);
    if (*line && labels->section == SECTION_STATES) {
        store(labels, (struct key){INDEX_STATE, number, 0}, keep_label(labels, line));
    } else if (*line) {
        store(labels, (struct key){INDEX_VALUE, number, (uintptr_t)labels->group}, keep_label(labels, line));
        labels->group->has_values |= number != 0;
    }
    return true;
}

void unread_note(struct unread_lines *unread, const struct input *input)
{
    if (!unread->count++)
        unread->first = input->line;
}

void unread_report(const struct unread_lines *unread, const struct input *input)
{
    if (!unread->count)
        return;
    char *place = mem_printf("%s, first at line %" PRIu64, input->name, unread->first);
    diagnostics_named_flaw(input->diagnostics, &flaw_unread_line, place, unread->count);
    free(place);
}

void labels_read(struct labels *labels, struct input *input)
{
    struct unread_lines unread = {0};
    for (const char *line; (line = input_line(input));)
        if (!labels_take_line(labels, line))
            unread_note(&unread, input);
    unread_report(&unread, input);
    if (labels->section == SECTION_NONE && !unread.count && !input->failed)
        diagnostics_named_flaw(input->diagnostics, &flaw_empty_pcf, input->name, 1);
}

bool labels_name_a_state(const struct labels *labels, const char *label)
{
    for (size_t i = 0; i < labels->index.capacity; i++) {
        const struct map_slot *slot = &labels->index.slots[i];
        if (slot->value != MAP_ABSENT && slot->key.a == INDEX_STATE &&
            !strcmp(labels->items[slot->value], label))
            return true;
    }
    return false;
}

const char *labels_state(const struct labels *labels, uint64_t state)
{
    return fetch(labels, (struct key){INDEX_STATE, state, 0});
}

uint32_t labels_colour(const struct labels *labels, uint64_t number)
{
    return (uint32_t)map_get(&labels->index, (struct key){INDEX_COLOUR, number, 0});
}

const struct declaration *labels_type(const struct labels *labels, uint64_t type)
{
    return fetch(labels, (struct key){INDEX_TYPE, type, 0});
}

const char *labels_value(const struct labels *labels, const struct declaration *type, uint64_t value)
{
    const char *label = NULL;
    for (int i = 0; type && !label && i < MAX_DECLARATIONS; type = type->earlier, i++)
        label = fetch(labels, (struct key){INDEX_VALUE, value, (uintptr_t)type->group});
    return label;
}

void labels_free(struct labels *labels)
{
    map_free(&labels->index);
    arena_free(&labels->arena);
    free(labels->items);
}
