/* The names that come nearest to one that was not found, for a message. */
#ifndef TOPAJE_NEAREST_NAMES_H
#define TOPAJE_NEAREST_NAMES_H

#include "common/base/mem.h"

enum {
    NEAREST_NAMES = 5
};

/* Starts zeroed, apart from `wanted`. */
struct nearest_names {
    const char *wanted;
    struct near_name {
        const char *name;
        size_t distance;
    } names[NEAREST_NAMES + 1]; /* Nearest first. The last is only room to work in. */
    size_t count;
};

/* Borrows the name. */
void nearest_names_offer(struct nearest_names *nearest, const char *name);
/* "'a', 'b' or 'c'", for the caller to free; NULL if there is none. */
char *nearest_names_text(const struct nearest_names *nearest);

#endif
