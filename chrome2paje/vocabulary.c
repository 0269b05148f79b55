#include "chrome2paje/vocabulary.h"

#include <string.h>

#include "common/base/limits.h"
#include "common/base/scan.h"
#include "common/model/roles.h"

enum {
    CACHED_WORDS = 1 << 15
};

/* Kineto's categories. Those with a capital are from 2021. */
static const struct {
    const char *name;
    enum category category;
} categories[] = {
    {"cuda_runtime", CATEGORY_RUNTIME},
    {"cuda_driver", CATEGORY_RUNTIME},
    {"Runtime", CATEGORY_RUNTIME},
    {"Trace", CATEGORY_PROFILER},
    {"cuda_sync", CATEGORY_ON_GPU},
    {"gpu_user_annotation", CATEGORY_ON_GPU},
    {"kernel", CATEGORY_KERNEL},
    {"Kernel", CATEGORY_KERNEL},
    {"gpu_memcpy", CATEGORY_COPY},
    {"gpu_memset", CATEGORY_COPY},
    {"Memcpy", CATEGORY_COPY},
    {"Memset", CATEGORY_COPY},
    {"python_function", CATEGORY_PYTHON},
    {"overhead", CATEGORY_OVERHEAD},
    {"cuda_profiler_range", CATEGORY_ON_GPU},
};

static uint32_t add_text(struct vocabulary *vocabulary, struct key key, const char *text, size_t length)
{
    char *copy = arena_text(&vocabulary->arena, text, length);
    for (char *at = copy; (at = memchr(at, 0, (size_t)(copy + length - at)));)
        *at = 1;
    GROW_TO(vocabulary->texts, vocabulary->capacity, vocabulary->count);
    vocabulary->texts[vocabulary->count] = copy;
    map_set(&vocabulary->ids, key, vocabulary->count);
    return (uint32_t)vocabulary->count++;
}

void vocabulary_open(struct vocabulary *vocabulary)
{
    *vocabulary = (struct vocabulary){.lock = PTHREAD_MUTEX_INITIALIZER};
    add_text(vocabulary, key_of_text(0, "", 0), "", 0);
}

const char *vocabulary_text(struct vocabulary *vocabulary, uint32_t id)
{
    pthread_mutex_lock(&vocabulary->lock);
    const char *text = vocabulary->texts[id];
    pthread_mutex_unlock(&vocabulary->lock);
    return text;
}

void vocabulary_close(struct vocabulary *vocabulary)
{
    map_free(&vocabulary->ids);
    free(vocabulary->texts);
    arena_free(&vocabulary->arena);
}

static uint32_t find_or_add(struct word_cache *cache, struct key key, const char *text, size_t length)
{
    struct vocabulary *vocabulary = cache->vocabulary;
    pthread_mutex_lock(&vocabulary->lock);
    uint64_t id = map_get(&vocabulary->ids, key);
    if (id == MAP_ABSENT && vocabulary->count < LIMIT_NAMES)
        id = add_text(vocabulary, key, text, length);
    pthread_mutex_unlock(&vocabulary->lock);
    if (id != MAP_ABSENT)
        return (uint32_t)id;
    diagnostics_refuse(cache->diagnostics, "the trace has more than %d names, which is the limit",
                       LIMIT_NAMES);
    return 0;
}

/* Returns the word as the cache holds it. */
static NEVER_INLINE uint64_t learn_word(struct word_cache *cache, struct key key, const char *text,
                                        size_t length)
{
    uint32_t id = find_or_add(cache, key, text, length);
    const char *whole = vocabulary_text(cache->vocabulary, id);
    enum category category = CATEGORY_OTHER;
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        category = strcmp(whole, categories[i].name) ? category : categories[i].category;
    bool communicates = meaning_by_name(whole).construct == CONSTRUCT_COMMUNICATION_KERNEL;
    uint64_t entry = id | (uint64_t)category << 32 | (uint64_t)communicates << 40 |
                     (uint64_t)scan_literal(&whole, "gloo:") << 41;
    if (cache->words.count == CACHED_WORDS)
        map_free(&cache->words);
    map_set(&cache->words, key, entry);
    return entry;
}

struct word word_of_text(struct word_cache *cache, const char *text, size_t length)
{
    struct key key = key_of_text(0, text, length);
    uint64_t entry = map_get(&cache->words, key);
    if (UNLIKELY(entry == MAP_ABSENT))
        entry = learn_word(cache, key, text, length);
    return (struct word){(uint32_t)entry, (uint8_t)(entry >> 32), entry >> 40 & 1, entry >> 41};
}
