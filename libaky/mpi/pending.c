#include "libaky/mpi/pending.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/queue.h>

enum {
    SHARD_BITS = 4,
    FIRST_CAPACITY = 16,
};

enum index {
    BY_KEY,
    BY_ADDRESS, /* Holds only the entries that are `shared`, of which one key may have thousands. */
    INDEX_COUNT,
};

struct entry {
    LIST_ENTRY(entry) links[INDEX_COUNT];
    uint64_t key, serial;
    bool shared; /* There has been another with its key. */
    struct pending pending;
};

LIST_HEAD(chain, entry);

/* A chained hash table with the newest entry of a chain first. */
struct shard {
    _Alignas(64) pthread_mutex_t lock;
    struct chain (*chains)[INDEX_COUNT];
    struct chain spare; /* Entries to use again. */
    uint32_t capacity, used;
};

static struct {
    atomic_bool threads;
    _Atomic uint64_t serial;
    struct shard shards[TABLE_COUNT][1 << SHARD_BITS];
} tables;

static void create_locks(void)
{
    for (int table = 0; table < TABLE_COUNT; table++)
        for (int i = 0; i < 1 << SHARD_BITS; i++)
            pthread_mutex_init(&tables.shards[table][i].lock, NULL);
}

void pending_open(bool threads)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_locks);
    if (threads)
        tables.threads = true;
}

static bool has_threads(void)
{
    return atomic_load_explicit(&tables.threads, memory_order_relaxed);
}

uint64_t pending_next(_Atomic uint64_t *counter)
{
    if (has_threads())
        return atomic_fetch_add(counter, 1);
    uint64_t next = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, next + 1, memory_order_relaxed);
    return next;
}

uint64_t pending_now(void)
{
    return tables.serial;
}

static uint64_t spread(uint64_t key)
{
    return key * UINT64_C(0x9E3779B97F4A7C15);
}

static struct shard *shard_of(enum pending_table table, uint64_t key)
{
    return &tables.shards[table][spread(key) >> (64 - SHARD_BITS)];
}

static struct chain *chain_of(const struct shard *shard, enum index index, uint64_t key, const void *address)
{
    uint64_t hash = spread(index == BY_KEY ? key : (uintptr_t)address);
    return &shard->chains[(hash << SHARD_BITS >> 32) * shard->capacity >> 32][index];
}

static void insert(const struct shard *shard, enum index index, struct entry *entry)
{
    struct chain *chain = chain_of(shard, index, entry->key, entry->pending.address);
    LIST_INSERT_HEAD(chain, entry, links[index]);
}

static struct entry *find(const struct shard *shard, enum index index, uint64_t key, const void *address,
                          uint64_t limit)
{
    struct entry *entry = LIST_FIRST(chain_of(shard, index, key, address));
    while (entry && (entry->key != key || entry->serial >= limit ||
                     (index == BY_ADDRESS && entry->pending.address != address)))
        entry = LIST_NEXT(entry, links[index]);
    return entry;
}

/* Through a second list, since each move reverses the order. */
static void move_chain(const struct shard *shard, enum index index, struct chain *old)
{
    struct chain reversed = {0};
    for (struct entry *entry; (entry = LIST_FIRST(old));) {
        LIST_REMOVE(entry, links[index]);
        LIST_INSERT_HEAD(&reversed, entry, links[index]);
    }
    for (struct entry *entry; (entry = LIST_FIRST(&reversed));) {
        LIST_REMOVE(entry, links[index]);
        insert(shard, index, entry);
    }
}

static bool grow(struct shard *shard)
{
    struct chain(*old)[INDEX_COUNT] = shard->chains;
    uint32_t old_capacity = shard->capacity, capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
    struct chain(*chains)[INDEX_COUNT] = calloc(capacity, sizeof *chains);
    if (!chains)
        return false;
    shard->chains = chains;
    shard->capacity = capacity;
    for (uint32_t i = 0; i < old_capacity; i++)
        for (enum index index = 0; index < INDEX_COUNT; index++)
            move_chain(shard, index, &old[i][index]);
    free(old);
    return true;
}

static struct entry *new_entry(struct shard *shard)
{
    if (shard->used == shard->capacity && !grow(shard))
        return NULL;
    struct entry *entry = LIST_FIRST(&shard->spare);
    if (!entry)
        return malloc(sizeof *entry);
    LIST_REMOVE(entry, links[BY_KEY]);
    return entry;
}

static void share(const struct shard *shard, struct entry *entry)
{
    if (!entry->shared && entry->pending.address)
        insert(shard, BY_ADDRESS, entry);
    entry->shared = true;
}

static void add(struct shard *shard, uint64_t key, const struct pending *pending)
{
    struct entry *entry = new_entry(shard);
    if (!entry) {
        tracer_stop("the table of requests", ENOMEM);
        return;
    }
    entry->key = key;
    entry->serial = pending_next(&tables.serial);
    entry->shared = false;
    entry->pending = *pending;
    struct entry *older = find(shard, BY_KEY, key, NULL, PENDING_ANY_AGE);
    if (older) {
        share(shard, older);
        share(shard, entry);
    }
    insert(shard, BY_KEY, entry);
    shard->used++;
}

static bool take(struct shard *shard, uint64_t key, const void *address, uint64_t limit,
                 struct pending *taken)
{
    struct entry *entry = shard->used ? find(shard, BY_KEY, key, NULL, limit) : NULL;
    if (!entry)
        return false;
    struct entry *exact = entry->shared && address ? find(shard, BY_ADDRESS, key, address, limit) : NULL;
    entry = exact ? exact : entry;
    *taken = entry->pending;
    taken->guessed = entry->shared && !exact;
    if (entry->shared && entry->pending.address)
        LIST_REMOVE(entry, links[BY_ADDRESS]);
    LIST_REMOVE(entry, links[BY_KEY]);
    LIST_INSERT_HEAD(&shard->spare, entry, links[BY_KEY]);
    shard->used--;
    return true;
}

void pending_store(enum pending_table table, uint64_t key, const struct pending *pending)
{
    struct shard *shard = shard_of(table, key);
    bool locked = has_threads() && pthread_mutex_lock(&shard->lock) == 0;
    add(shard, key, pending);
    if (locked)
        pthread_mutex_unlock(&shard->lock);
}

bool pending_take(enum pending_table table, uint64_t key, const void *address, uint64_t limit,
                  struct pending *taken)
{
    struct shard *shard = shard_of(table, key);
    bool locked = has_threads() && pthread_mutex_lock(&shard->lock) == 0;
    bool found = take(shard, key, address, limit, taken);
    if (locked)
        pthread_mutex_unlock(&shard->lock);
    return found;
}

uint64_t pending_count(uint64_t key)
{
    struct pending counter = {.count = 0};
    pending_take(TABLE_COUNTS, key, NULL, PENDING_ANY_AGE, &counter);
    uint64_t before = counter.count++;
    pending_store(TABLE_COUNTS, key, &counter);
    return before;
}
