/*
 * What each word stands for, at each line. A file may give a word a new meaning, and a later reading may
 * start at any line, so every meaning is kept with the line that gave it.
 */
#ifndef TOPAJE_PAJE_BINDINGS_H
#define TOPAJE_PAJE_BINDINGS_H

#include "common/base/snapshot.h"

enum space {
    SPACE_EVENTS,
    SPACE_TYPES,
    SPACE_CONTAINERS,
};

struct binding {
    uint64_t line;
    uint32_t thing;
    uint32_t first, earlier, later; /* Of the same word, or NONE. */
    bool alias;                     /* Else a name, which never replaces an alias. */
};

/* Starts zeroed. */
struct bindings {
    struct binding *items;
    size_t count, capacity;
    struct map last_found;
};

/* The last that was made at or before the line, or NULL. Valid until the next addition. */
const struct binding *bindings_find(struct bindings *bindings, enum space space, uint64_t code,
                                    uint64_t line);
/* The word's first meaning, or NULL. */
const struct binding *bindings_first(const struct bindings *bindings, enum space space, uint64_t code);
/* Its line must not be before that of any other. */
void bindings_add(struct bindings *bindings, enum space space, uint64_t code, struct binding binding);
/* Whether that very line has changed what the word stands for. */
bool bindings_replaced_at(struct bindings *bindings, enum space space, uint64_t code, uint64_t line);
void bindings_snapshot(struct bindings *bindings, struct snapshot *snapshot);
void bindings_free(struct bindings *bindings);

#endif
