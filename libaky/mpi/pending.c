#include "libaky/mpi/pending.h"

#include <errno.h>
#include <stdlib.h>

enum {
    SHARD_BITS = 4,
    FIRST_CAPACITY = 16,
};

struct slot {
    uint64_t key;
    struct pending pending; /* PENDING_NONE in a free slot. */
};

/* Open addressing, at most half full. */
struct shard {
    _Alignas(64) pthread_mutex_t lock;
    struct slot *slots;
    uint32_t capacity, used, serial;
};

static struct {
    bool threads;
    struct shard shards[TABLE_COUNT][1 << SHARD_BITS];
} tables;

void pending_open(bool threads)
{
    tables.threads = threads;
    for (int table = 0; table < TABLE_COUNT; table++)
        for (int i = 0; i < 1 << SHARD_BITS; i++)
            pthread_mutex_init(&tables.shards[table][i].lock, NULL);
}

static uint64_t spread(uint64_t key)
{
    return key * UINT64_C(0x9E3779B97F4A7C15);
}

static uint32_t home_of(const struct shard *shard, uint64_t key)
{
    return (uint32_t)((spread(key) << SHARD_BITS >> 32) * shard->capacity >> 32);
}

static struct shard *lock(enum pending_table table, uint64_t key)
{
    struct shard *shard = &tables.shards[table][spread(key) >> (64 - SHARD_BITS)];
    if (tables.threads)
        pthread_mutex_lock(&shard->lock);
    return shard;
}

static void unlock(struct shard *shard)
{
    if (tables.threads)
        pthread_mutex_unlock(&shard->lock);
}

/* The key's slot, or the free one where it would go. */
static struct slot *probe(const struct shard *shard, uint64_t key)
{
    uint32_t at = home_of(shard, key);
    while (shard->slots[at].pending.kind && shard->slots[at].key != key)
        at = (at + 1) & (shard->capacity - 1);
    return &shard->slots[at];
}

static bool grow(struct shard *shard)
{
    struct slot *old = shard->slots;
    uint32_t old_capacity = shard->capacity, capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
    struct slot *slots = calloc(capacity, sizeof *slots);
    if (!slots) {
        tracer_stop("the table of requests", ENOMEM);
        return false;
    }
    shard->slots = slots;
    shard->capacity = capacity;
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i].pending.kind)
            *probe(shard, old[i].key) = old[i];
    free(old);
    return true;
}

/* Moves later entries back over the gap, so that no probe stops short of its key. */
static void vacate(struct shard *shard, uint32_t gap)
{
    uint32_t mask = shard->capacity - 1;
    for (uint32_t at = (gap + 1) & mask; shard->slots[at].pending.kind; at = (at + 1) & mask) {
        if (((at - home_of(shard, shard->slots[at].key)) & mask) >= ((at - gap) & mask)) {
            shard->slots[gap] = shard->slots[at];
            gap = at;
        }
    }
    shard->slots[gap].pending.kind = PENDING_NONE;
    shard->used--;
}

bool pending_find(enum pending_table table, uint64_t key, struct pending *found)
{
    struct shard *shard = lock(table, key);
    const struct slot *slot = shard->used ? probe(shard, key) : NULL;
    bool present = slot && slot->pending.kind;
    if (present)
        *found = slot->pending;
    unlock(shard);
    return present;
}

static bool is_single_send(const struct pending *pending)
{
    return pending->kind == PENDING_SEND && !pending->persistent;
}

static void fill(struct shard *shard, struct slot *slot, uint64_t key, const struct pending *pending)
{
    if (is_single_send(&slot->pending) && is_single_send(pending)) {
        slot->pending.id = pending->id;
        slot->pending.copies++;
        slot->pending.shared = true;
        return;
    }
    shard->used += !slot->pending.kind;
    slot->key = key;
    slot->pending = *pending;
    slot->pending.serial = shard->serial++;
    slot->pending.copies = 1;
}

void pending_store(enum pending_table table, uint64_t key, const struct pending *pending)
{
    struct shard *shard = lock(table, key);
    if (shard->used < shard->capacity / 2 || grow(shard))
        fill(shard, probe(shard, key), key, pending);
    unlock(shard);
}

void pending_remove(enum pending_table table, uint64_t key, const struct pending *found)
{
    struct shard *shard = lock(table, key);
    struct slot *slot = probe(shard, key);
    if (slot->pending.kind && slot->pending.serial == found->serial && --slot->pending.copies == 0)
        vacate(shard, (uint32_t)(slot - shard->slots));
    unlock(shard);
}

bool pending_has_threads(void)
{
    return tables.threads;
}
