/* Records of one size that are written, and then read once in the same order. */
#ifndef TOPAJE_TAPE_H
#define TOPAJE_TAPE_H

#include "common/base/spill.h"

enum {
    TAPE_BLOCK = 4 << 20, /* Bytes in memory; the rest goes to a temporary file. */
    TAPE_LIMIT = 1 << 30, /* Past this many bytes, the tape is lost. */
};

/* Starts zeroed. */
struct tape {
    struct diagnostics diagnostics;
    struct spill spill;
    char *block;
    size_t used;
    bool lost;
};

void tape_add(struct tape *tape, const void *record, size_t size);
/* Calls `take` for each record. A tape that is lost has none. */
void tape_play(struct tape *tape, size_t size, void (*take)(void *user, const void *record), void *user);
/* Moves a failure of the temporary file to the diagnostics. */
void tape_free(struct tape *tape, struct diagnostics *diagnostics);

#endif
