/*
 * Turns a block of plain lines into numbers, with the widest vectors that the processor has. A plain line has
 * nothing but numbers of up to 15 digits with single colons between them, and ends in LF.
 */
#ifndef TOPAJE_PARAVER_NUMBERS_H
#define TOPAJE_PARAVER_NUMBERS_H

#include <stdbool.h>

#include "common/base/mem.h"

enum {
    NUMBERS_BYTES = 1 << 13,              /* The most in one block. */
    NUMBERS_ROOM = NUMBERS_BYTES / 2 + 64 /* With a margin, which vectors write and readers may load. */
};

/* Starts zeroed. */
struct numbers {
    uint64_t values[NUMBERS_ROOM];
    uint16_t starts[NUMBERS_ROOM]; /* Each line's first value; after the last line, the end of its values. */
    uint16_t bounds[NUMBERS_ROOM]; /* Where each value starts in the text; and where the last line ends. */
    size_t lines;
};

enum vectors {
    VECTORS_NONE,
    VECTORS_AVX2,
    VECTORS_AVX512,
};

/* This processor has all up to the one returned. */
enum vectors numbers_best_vectors(void);
/*
 * Takes whole lines up to the first that is not plain, and returns how many bytes they have. `text` starts a
 * line, and has the padding of input.h.
 */
size_t numbers_scan(struct numbers *numbers, const uint8_t *text, size_t size, enum vectors vectors);

/* Where a line starts in the text, or with `lines` where the last one ends. */
static inline size_t numbers_offset(const struct numbers *numbers, size_t line)
{
    return numbers->bounds[numbers->starts[line]];
}

#endif
