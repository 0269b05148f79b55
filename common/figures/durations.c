#include "common/figures/durations.h"

/* `store` is NULL while the extremes tell all, then a list, then `struct buckets`; NULL again once lost. */
enum {
    EXTREMES = 2,
    FIRST_LIST = 4,
    CHUNK = 64,
    CHUNKS = ((64 - DURATIONS_BITS) << DURATIONS_BITS) / CHUNK,
};

struct buckets {
    struct duration_count *chunks[CHUNKS];
};

static unsigned bucket_shift(int64_t duration)
{
    return (unsigned)(63 - DURATIONS_BITS - __builtin_clzll((uint64_t)duration | 1U << DURATIONS_BITS));
}

static bool afford(size_t *spent, size_t bytes, size_t budget)
{
    if (*spent + bytes > budget)
        return false;
    *spent += bytes;
    return true;
}

static void buckets_free(struct buckets *buckets)
{
    for (size_t i = 0; buckets && i < CHUNKS; i++)
        free(buckets->chunks[i]);
    free(buckets);
}

/* Returns the buckets, or frees them and returns NULL if they cannot grow. */
static inline struct buckets *buckets_add(struct buckets *buckets, int64_t duration, size_t *spent)
{
    unsigned shift = bucket_shift(duration);
    size_t index = ((size_t)shift << DURATIONS_BITS) + (size_t)(duration >> shift);
    struct duration_count **chunk = &buckets->chunks[index / CHUNK];
    if (UNLIKELY(!*chunk)) {
        if (!afford(spent, CHUNK * sizeof **chunk, DURATIONS_BUDGET)) {
            buckets_free(buckets);
            return NULL;
        }
        *chunk = mem_zeroed(CHUNK, sizeof **chunk);
    }
    struct duration_count *bucket = *chunk + index % CHUNK;
    bucket->duration = bucket->count++ ? MIN(bucket->duration, duration) : duration;
    return buckets;
}

static struct buckets *buckets_from_list(int64_t *list, size_t *spent)
{
    struct buckets *buckets = mem_zeroed(1, sizeof *buckets);
    *spent -= DURATIONS_EXACT * sizeof *list - sizeof *buckets;
    for (size_t i = 0; buckets && i < DURATIONS_EXACT; i++)
        buckets = buckets_add(buckets, list[i], spent);
    free(list);
    return buckets;
}

/* Newcomers get half the budget, so that a flood of rare names leaves room for the frequent ones to grow. */
static int64_t *list_start(const struct durations *durations, size_t *spent)
{
    if (!afford(spent, FIRST_LIST * sizeof(int64_t), DURATIONS_BUDGET / 2))
        return NULL;
    int64_t *list = mem_zeroed(FIRST_LIST, sizeof *list);
    list[0] = durations->least;
    list[1] = durations->most;
    return list;
}

static int64_t *list_add(int64_t *list, size_t count, int64_t duration, size_t *spent)
{
    if (count >= FIRST_LIST && !(count & (count - 1))) {
        if (!afford(spent, count * sizeof *list, DURATIONS_BUDGET)) {
            free(list);
            return NULL;
        }
        list = mem_resize(list, count * 2, sizeof *list);
    }
    list[count] = duration;
    return list;
}

void durations_add(struct durations *durations, int64_t duration, size_t *spent)
{
    uint64_t count = durations->count++;
    if (count == EXTREMES)
        durations->store = list_start(durations, spent);
    else if (count == DURATIONS_EXACT && durations->store)
        durations->store = buckets_from_list(durations->store, spent);

    if (durations->store && count >= DURATIONS_EXACT)
        durations->store = buckets_add(durations->store, duration, spent);
    else if (durations->store)
        durations->store = list_add(durations->store, count, duration, spent);
    durations->least = count ? MIN(durations->least, duration) : duration;
    durations->most = MAX(durations->most, duration);
}

void durations_free(struct durations *durations)
{
    if (durations->count > DURATIONS_EXACT)
        buckets_free(durations->store);
    else
        free(durations->store);
}

static void spread_append(struct spread *spread, struct duration_count item)
{
    GROW_TO(spread->items, spread->capacity, spread->count);
    spread->items[spread->count++] = item;
}

static void spread_append_buckets(struct spread *spread, const struct buckets *buckets)
{
    spread->bucketed = true;
    for (size_t i = 0; i < CHUNKS; i++)
        for (size_t j = 0; buckets->chunks[i] && j < CHUNK; j++)
            if (buckets->chunks[i][j].count)
                spread_append(spread, buckets->chunks[i][j]);
}

static int compare_durations(const void *left, const void *right)
{
    const struct duration_count *a = left, *b = right;
    return COMPARE(a->duration, b->duration);
}

void spread_add(struct spread *spread, const struct durations *durations)
{
    const int64_t extremes[EXTREMES] = {durations->least, durations->most};
    const int64_t *list = durations->count <= EXTREMES ? extremes : durations->store;
    spread->total += durations->count;
    if (!list)
        spread->lost = true;
    else if (durations->count > DURATIONS_EXACT)
        spread_append_buckets(spread, durations->store);
    else
        for (size_t i = 0; i < durations->count; i++)
            spread_append(spread, (struct duration_count){list[i], 1});
    if (spread->count)
        qsort(spread->items, spread->count, sizeof *spread->items, compare_durations);
}

int64_t spread_percentile(const struct spread *spread, unsigned percent)
{
    uint64_t wanted = (uint64_t)(((__uint128_t)spread->total * percent + 99) / 100);
    const struct duration_count *item = spread->items;
    for (uint64_t seen = item->count; seen < wanted; seen += item->count)
        item++;
    return item->duration;
}

void spread_free(struct spread *spread)
{
    free(spread->items);
}
