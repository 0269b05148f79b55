#include "common/model/attributes.h"

#include <pthread.h>
#include <string.h>

#include "common/base/spill.h"

enum {
    UNIT_BYTES = 32,        /* A handle counts these, from 1, so 32 bits reach 128 GiB. */
    MEMORY_BYTES = 4 << 20, /* Past this, the older half goes to the file. */
    BLOCK_BYTES = 1 << 14,  /* Of the file, read back at once. The file is made of whole blocks. */
    BLOCKS = 64,
    FORM_TEXT = NUMBER_REAL + 1,
    AT_END = 4,
    KEY_SHIFT = 3,
};

/* An attribute is a word with its key and form; then a number of 8 bytes, or a length, a text and a NUL. */
static void append(struct attribute_list *list, const void *bytes, size_t size)
{
    GROW_TO(list->bytes, list->capacity, list->size + size);
    memcpy(list->bytes + list->size, bytes, size);
    list->size += size;
}

static void take(struct attribute_list *list, void *bytes, size_t size)
{
    memcpy(bytes, list->bytes + list->next, size);
    list->next += size;
}

void attribute_list_add(struct attribute_list *list, const struct attribute *attribute)
{
    uint32_t form = attribute->text ? FORM_TEXT : attribute->number.form,
             length = (uint32_t)attribute->length;
    uint32_t head = attribute->key << KEY_SHIFT | (attribute->at_end ? AT_END : 0) | form;
    append(list, &head, sizeof head);
    if (!attribute->text) {
        append(list, &attribute->number.whole, sizeof attribute->number.whole);
        return;
    }
    append(list, &length, sizeof length);
    append(list, attribute->text, length);
    append(list, "", 1);
}

bool attribute_list_next(struct attribute_list *list, struct attribute *attribute)
{
    uint32_t head, length;
    if (list->next == list->size)
        return false;
    take(list, &head, sizeof head);
    *attribute = (struct attribute){.key = head >> KEY_SHIFT, .at_end = head & AT_END};
    if (head % AT_END != FORM_TEXT) {
        attribute->number.form = head % AT_END;
        take(list, &attribute->number.whole, sizeof attribute->number.whole);
        return true;
    }
    take(list, &length, sizeof length);
    attribute->text = (const char *)list->bytes + list->next;
    attribute->length = length;
    list->next += (size_t)length + 1;
    return true;
}

void attribute_list_free(struct attribute_list *list)
{
    free(list->bytes);
    *list = (struct attribute_list){0};
}

/* A stored list is its size and its bytes, padded to whole units. */
struct attribute_store {
    pthread_mutex_t lock;
    struct diagnostics diagnostics;
    struct spill older;
    uint8_t *recent; /* What follows the file. */
    size_t size, capacity;
    uint8_t *blocks; /* Lists are mostly wanted in about the order in which they were stored. */
    uint64_t block_ends[BLOCKS];
};

struct attribute_store *attribute_store_open(void)
{
    struct attribute_store *store = mem_zeroed(1, sizeof *store);
    pthread_mutex_init(&store->lock, NULL);
    store->older.diagnostics = &store->diagnostics;
    return store;
}

static uint32_t put(struct attribute_store *store, const struct attribute_list *list)
{
    uint32_t size = (uint32_t)list->size;
    size_t stored = (sizeof size + size + UNIT_BYTES - 1) / UNIT_BYTES * UNIT_BYTES;
    while (store->size > MEMORY_BYTES && !store->diagnostics.refusal) {
        spill_write(&store->older, store->recent, MEMORY_BYTES / 2);
        store->size -= MEMORY_BYTES / 2;
        memmove(store->recent, store->recent + MEMORY_BYTES / 2, store->size);
    }
    uint64_t handle = (store->older.size + store->size) / UNIT_BYTES + 1;
    if (handle > UINT32_MAX)
        diagnostics_refuse(&store->diagnostics,
                           "the trace has more than 128 GiB of attributes, which is the limit");
    if (store->diagnostics.refusal)
        return 0;
    GROW_TO(store->recent, store->capacity, store->size + stored);
    memcpy(mempcpy(store->recent + store->size, &size, sizeof size), list->bytes, size);
    store->size += stored;
    return (uint32_t)handle;
}

uint32_t attribute_store_put(struct attribute_store *store, struct attribute_list *list)
{
    if (!list->size)
        return 0;
    pthread_mutex_lock(&store->lock);
    uint32_t handle = put(store, list);
    pthread_mutex_unlock(&store->lock);
    list->size = list->next = 0;
    return handle;
}

/* Returns where the byte at that offset of the file is in memory, or NULL. */
static const uint8_t *read_back(struct attribute_store *store, uint64_t offset)
{
    uint64_t start = offset - offset % BLOCK_BYTES;
    size_t slot = offset / BLOCK_BYTES % BLOCKS;
    if (!store->blocks)
        store->blocks = mem_zeroed(BLOCKS, BLOCK_BYTES);
    uint8_t *block = store->blocks + slot * BLOCK_BYTES;
    if (store->block_ends[slot] != start + BLOCK_BYTES &&
        !spill_read(&store->older, start, block, BLOCK_BYTES))
        return NULL;
    store->block_ends[slot] = start + BLOCK_BYTES;
    return block + offset % BLOCK_BYTES;
}

/* A list may start in the file and end in memory. */
static bool copy_out(struct attribute_store *store, uint64_t offset, void *into, size_t size)
{
    for (size_t part; size && offset < store->older.size; offset += part, size -= part) {
        const uint8_t *from = read_back(store, offset);
        if (!from)
            return false;
        part = MIN(size, BLOCK_BYTES - offset % BLOCK_BYTES);
        into = mempcpy(into, from, part);
    }
    if (size)
        memcpy(into, store->recent + (offset - store->older.size), size);
    return true;
}

void attribute_store_get(struct attribute_store *store, uint32_t handle, struct attribute_list *list)
{
    list->size = list->next = 0;
    if (!handle)
        return;
    uint64_t offset = (uint64_t)(handle - 1) * UNIT_BYTES;
    uint32_t size = 0;
    pthread_mutex_lock(&store->lock);
    if (!store->diagnostics.refusal && copy_out(store, offset, &size, sizeof size)) {
        GROW_TO(list->bytes, list->capacity, size);
        list->size = copy_out(store, offset + sizeof size, list->bytes, size) ? size : 0;
    }
    pthread_mutex_unlock(&store->lock);
}

void attribute_store_snapshot(struct attribute_store *store, uint32_t *handle, struct snapshot *snapshot)
{
    struct attribute_list list = {0};
    if (!*handle)
        return;
    if (!snapshot->loading)
        attribute_store_get(store, *handle, &list);
    SNAPSHOT_ARRAY(snapshot, list.bytes, list.size, list.capacity);
    if (snapshot->loading)
        *handle = attribute_store_put(store, &list);
    attribute_list_free(&list);
}

void events_snapshot(struct events *events, struct attribute_store *store, struct snapshot *snapshot)
{
    size_t count = snapshot_count(snapshot, events->count);
    events->count = 0;
    if (count)
        snapshot_bytes(snapshot, events_room(events, count), count * sizeof *events->items);
    for (; events->count < count; events->count++)
        attribute_store_snapshot(store, &events->items[events->count].attributes, snapshot);
}

void attribute_store_check(struct attribute_store *store, struct diagnostics *diagnostics)
{
    pthread_mutex_lock(&store->lock);
    if (store->diagnostics.refusal)
        diagnostics_refuse(diagnostics, "%s", store->diagnostics.refusal);
    pthread_mutex_unlock(&store->lock);
}

void attribute_store_close(struct attribute_store *store)
{
    pthread_mutex_destroy(&store->lock);
    diagnostics_free(&store->diagnostics);
    spill_free(&store->older);
    free(store->recent);
    free(store->blocks);
    free(store);
}
