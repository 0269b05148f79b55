#include "common/io/blocks.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#include "common/base/pool.h"

enum {
    RING_BLOCKS = 16
};

struct blocks {
    struct pool *pool;
    const struct bytes *bytes;
    const struct preparer *preparer;
    uint64_t start, count, given;
    _Atomic uint64_t claimed, returned;
    struct block ring[RING_BLOCKS];
    _Atomic uint64_t ready[RING_BLOCKS]; /* One more than the number of the block that a slot holds. */
};

void block_allocate(struct block *block)
{
    uint8_t *room = mem_zeroed(1, INPUT_PADDING + BLOCK_HEADROOM + INPUT_BLOCK + INPUT_PADDING);
    block->bytes = room + INPUT_PADDING + BLOCK_HEADROOM;
}

void block_free(struct block *block)
{
    if (block->bytes)
        free(block->bytes - INPUT_PADDING - BLOCK_HEADROOM);
    free(block->prepared.items);
}

static void prepare(const struct preparer *preparer, struct block *block, uint64_t offset)
{
    const uint8_t *newline = memchr(block->bytes, '\n', block->size);
    size_t skipped = newline ? (size_t)(newline + 1 - block->bytes) : block->size;
    struct prepared *prepared = &block->prepared;
    if (!prepared->items)
        prepared->items = mem_zeroed(1, preparer->room);
    prepared->offset = offset + skipped;
    prepared->count = preparer->run(block->bytes + skipped, block->size - skipped, prepared->items);
}

static bool read_block(void *user)
{
    struct blocks *blocks = user;
    uint64_t number = blocks->claimed;
    do {
        if (number >= MIN(blocks->count, blocks->returned + RING_BLOCKS))
            return false;
    } while (!atomic_compare_exchange_weak(&blocks->claimed, &number, number + 1));
    struct block *block = &blocks->ring[number % RING_BLOCKS];
    uint64_t offset = blocks->start + number * INPUT_BLOCK;
    if (!block->bytes)
        block_allocate(block);
    block->size = bytes_read_at(blocks->bytes, offset, block->bytes, INPUT_BLOCK);
    if (blocks->preparer)
        prepare(blocks->preparer, block, offset);
    blocks->ready[number % RING_BLOCKS] = number + 1;
    return true;
}

struct blocks *blocks_open(struct pool *pool, const struct bytes *bytes, uint64_t offset,
                           const struct preparer *preparer)
{
    struct blocks *blocks = mem_zeroed(1, sizeof *blocks);
    uint64_t size = (uint64_t)bytes_size(bytes);
    *blocks =
        (struct blocks){pool, bytes, preparer, offset, .count = (size - MIN(offset, size)) / INPUT_BLOCK};
    if (pool_offer(pool, read_block, blocks))
        return blocks;
    free(blocks);
    return NULL;
}

const struct block *blocks_next(struct blocks *blocks, uint64_t offset)
{
    uint64_t number = blocks->given++, unclaimed = number;
    blocks->returned = number;
    bool started = !atomic_compare_exchange_strong(&blocks->claimed, &unclaimed, number + 1);
    if (blocks->claimed <= number + RING_BLOCKS / 2)
        pool_wake(blocks->pool);
    if (!started)
        return NULL;
    while (blocks->ready[number % RING_BLOCKS] != number + 1)
        if (!read_block(blocks))
            sched_yield();
    const struct block *block = &blocks->ring[number % RING_BLOCKS];
    return block->size == INPUT_BLOCK && offset == blocks->start + number * INPUT_BLOCK ? block : NULL;
}

void blocks_close(struct blocks *blocks)
{
    if (!blocks)
        return;
    pool_withdraw(blocks->pool);
    for (size_t i = 0; i < RING_BLOCKS; i++)
        block_free(&blocks->ring[i]);
    free(blocks);
}
