/* The output's bytes: gathered in blocks, compressed and written in order by worker threads. */
#ifndef TOPAJE_OUTPUT_H
#define TOPAJE_OUTPUT_H

#include <stdbool.h>

#include "common/base/mem.h"

/* After output_room(), this many bytes may be written at `at`. */
enum {
    OUTPUT_ROOM = 1 << 15
};

struct output {
    char *at, *full;
    int error; /* errno of the first failure, as known at the last flush. Later bytes are dropped. */
    struct output_blocks *blocks;
    /* For an output that is not from output_open(): what output_flush() does. It has to make room. */
    void (*flush)(struct output *output);
};

/*
 * Borrows the descriptor. The bytes written depend neither on `jobs` nor on the pieces that they come in.
 * A compressed output is one gzip member, because StarVZ and older versions of Perfetto read only the first.
 */
struct output *output_open(int descriptor, bool gzip, unsigned jobs);
void output_flush(struct output *output);
/* Returns 0, or errno. */
MUST_USE int output_close(struct output *output);

/* The caller stores where it stopped writing in `at`. */
static inline char *output_room(struct output *output)
{
    if (UNLIKELY(output->at >= output->full))
        output_flush(output);
    return output->at;
}

void output_bytes(struct output *output, const void *bytes, size_t size);
void output_text(struct output *output, const char *text);
/* For less than OUTPUT_ROOM bytes. */
void output_printf(struct output *output, const char *format, ...) PRINTF_LIKE(2);

#endif
