/* The parts that the sentences of all findings share. */
#ifndef TOPAJE_WORDS_H
#define TOPAJE_WORDS_H

#include "common/model/defs.h"

struct words {
    char text[96];
};

/* Such as "rank 3", or "rank 3 of application 2", for the id of a process. */
struct words rank_words(const struct defs *defs, uint32_t id);
/* Such as "41.2 ms": with three digits, or more above 1000 s. */
struct words time_words(__int128_t nanoseconds);
/* Such as "--from 1.500000000 --to 1.750000000". */
struct words window_words(int64_t from, int64_t to);

#endif
