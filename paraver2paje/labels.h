/* A .pcf file: the labels of states, of event types and of their values. */
#ifndef TOPAJE_PARAVER_LABELS_H
#define TOPAJE_PARAVER_LABELS_H

#include "common/base/map.h"
#include "common/base/scan.h"
#include "common/io/input.h"
#include "common/model/event.h"

/* Values belong to a group of types, and a type may be declared in several. */
struct declaration {
    const struct declaration *earlier;
    struct label_group {
        unsigned precision; /* The real value is the integer over 10 to this. */
        bool has_precision;
        bool has_values; /* Other than 0. */
    } * group;
    const char *label;
};

/* Starts zeroed. */
struct labels {
    struct map index; /* Of texts, colours and declarations. */
    const void **items;
    size_t count, capacity;
    struct arena arena;

    enum {
        SECTION_NONE,
        SECTION_OF_DISPLAY,
        SECTION_STATES,
        SECTION_COLOURS,
        SECTION_TYPES,
        SECTION_VALUES
    } section;
    struct label_group *group;
};

/* The lines of a .pcf or .row file that are not understood. Starts zeroed. */
struct unread_lines {
    uint64_t first, count;
};

void unread_note(struct unread_lines *unread, const struct input *input);
void unread_report(const struct unread_lines *unread, const struct input *input);

void labels_read(struct labels *labels, struct input *input);

bool labels_name_a_state(const struct labels *labels, const char *label);
/* These return NULL, or NONE, for what has no label. */
const char *labels_state(const struct labels *labels, uint64_t state);
uint32_t labels_colour(const struct labels *labels, uint64_t number);
const struct declaration *labels_type(const struct labels *labels, uint64_t type);
const char *labels_value(const struct labels *labels, const struct declaration *type, uint64_t value);

/* False if the line is not understood. */
bool labels_take_line(struct labels *labels, const char *line);
void labels_free(struct labels *labels);

#endif
