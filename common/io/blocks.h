/* The blocks of a plain file, which the pool's threads read ahead and prepare, several at once. */
#ifndef TOPAJE_BLOCKS_H
#define TOPAJE_BLOCKS_H

#include "common/io/bytes.h"
#include "common/io/input.h"

enum {
    BLOCK_HEADROOM = 1 << 14, /* Before a block's bytes, for what is left of the one before. */
};

struct block {
    uint8_t *bytes; /* With the headroom, and the padding of input.h. */
    size_t size;
    struct prepared prepared;
};

/* Gives a zeroed block its room. */
void block_allocate(struct block *block);
void block_free(struct block *block);

struct blocks;

/* From that offset on. `preparer` may be NULL. Returns NULL if the pool has other work. */
struct blocks *blocks_open(struct pool *pool, const struct bytes *bytes, uint64_t offset,
                           const struct preparer *preparer);
/* Gives back the last block, and returns the next, which must be at that offset. NULL if the caller has to
 * read it: no thread has started it, it is the last, or it cannot be read. */
const struct block *blocks_next(struct blocks *blocks, uint64_t offset);
void blocks_close(struct blocks *blocks);

#endif
