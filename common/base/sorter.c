#include "common/base/sorter.h"

#include <string.h>

#include "common/base/spill.h"

enum {
    FEWEST_ITEMS_PER_READ = 16
};

struct run {
    uint64_t start, next, end; /* Offsets in the temporary file. */
    char *buffer, *at, *stop;  /* What has been read of it. */
};

struct sorter {
    struct sorting how;
    struct spill spill;
    char *items;            /* The run that is being gathered. Then the only run, or the buffers of all. */
    size_t count, capacity; /* In items, and in bytes. */
    bool adding_ended;

    struct run *runs;
    size_t run_count, run_capacity;
    size_t buffer_size;
    struct run **heap; /* The runs that have items left, with the run of the least item first. */
    size_t heap_count;
};

struct sorter *sorter_open(struct sorting sorting)
{
    struct sorter *sorter = mem_zeroed(1, sizeof *sorter);
    sorter->how = sorting;
    sorter->spill.diagnostics = sorting.diagnostics;
    return sorter;
}

static char *item_at(const struct sorter *sorter, size_t index)
{
    return sorter->items + index * sorter->how.item_size;
}

/* Equal items keep their order, which qsort_r() does not promise by itself. */
static int compare_indices(const void *left, const void *right, void *user)
{
    const struct sorter *sorter = user;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = sorter->how.compare(item_at(sorter, a), item_at(sorter, b), sorter->how.user);
    return order ? order : COMPARE(a, b);
}

/* Sorts the indices of the items, and then moves each item once, along the cycles of that permutation. */
static void sort_items(struct sorter *sorter)
{
    size_t size = sorter->how.item_size;
    uint32_t *sources = mem_zeroed(sorter->count + 1, sizeof *sources);
    char *first = mem_zeroed(1, size);
    for (uint32_t i = 0; i < sorter->count; i++)
        sources[i] = i;
    qsort_r(sources, sorter->count, sizeof *sources, compare_indices, sorter);
    for (uint32_t start = 0; start < sorter->count; start++) {
        memcpy(first, item_at(sorter, start), size);
        for (uint32_t at = start, from; (from = sources[at]) != at; at = from) {
            memcpy(item_at(sorter, at), from == start ? first : item_at(sorter, from), size);
            sources[at] = at;
        }
    }
    free(first);
    free(sources);
}

static void end_run(struct sorter *sorter, bool spill)
{
    sort_items(sorter);
    GROW_TO(sorter->runs, sorter->run_capacity, sorter->run_count);
    struct run *run = &sorter->runs[sorter->run_count++];
    if (!spill)
        return;
    run->start = sorter->spill.size;
    spill_write(&sorter->spill, sorter->items, sorter->count * sorter->how.item_size);
    run->end = sorter->spill.size;
    sorter->count = 0;
}

void sorter_add(struct sorter *sorter, const void *item)
{
    if (sorter->count == sorter->how.run_items)
        end_run(sorter, true);
    GROW_TO(sorter->items, sorter->capacity, (sorter->count + 1) * sorter->how.item_size - 1);
    memcpy(item_at(sorter, sorter->count++), item, sorter->how.item_size);
}

/* The runs on disk share the memory that one run had. A lone run stays where it is. */
static void end_adding(struct sorter *sorter)
{
    sorter->adding_ended = true;
    end_run(sorter, sorter->run_count > 0);
    if (sorter->run_count > 1)
        sorter->buffer_size =
            MAX(sorter->how.run_items / sorter->run_count, FEWEST_ITEMS_PER_READ) * sorter->how.item_size;
    GROW_TO(sorter->items, sorter->capacity, MAX(sorter->buffer_size * sorter->run_count, 1) - 1);
    sorter->heap = mem_zeroed(sorter->run_count, sizeof(struct run *));
}

/* Whether the run has an item at `at`, which is read in if need be. */
static bool has_item(struct sorter *sorter, struct run *run)
{
    if (run->at < run->stop)
        return true;
    size_t size = MIN(run->end - run->next, sorter->buffer_size);
    if (!size || !spill_read(&sorter->spill, run->next, run->buffer, size))
        return false;
    run->next += size;
    run->at = run->buffer;
    run->stop = run->buffer + size;
    return true;
}

static bool comes_before(const struct sorter *sorter, const struct run *a, const struct run *b)
{
    int order = sorter->how.compare(a->at, b->at, sorter->how.user);
    return order ? order < 0 : a < b;
}

static void sift_down(struct sorter *sorter, size_t at)
{
    struct run **heap = sorter->heap, *run = heap[at];
    for (size_t child; (child = 2 * at + 1) < sorter->heap_count; at = child) {
        child += child + 1 < sorter->heap_count && comes_before(sorter, heap[child + 1], heap[child]);
        if (!comes_before(sorter, heap[child], run))
            break;
        heap[at] = heap[child];
    }
    heap[at] = run;
}

const void *sorter_first(struct sorter *sorter)
{
    if (!sorter->adding_ended)
        end_adding(sorter);
    sorter->heap_count = 0;
    for (size_t i = 0; i < sorter->run_count; i++) {
        struct run *run = &sorter->runs[i];
        run->next = run->start;
        run->at = run->buffer = sorter->items + i * sorter->buffer_size;
        run->stop = run->at + sorter->count * sorter->how.item_size;
        if (has_item(sorter, run))
            sorter->heap[sorter->heap_count++] = run;
    }
    for (size_t i = sorter->heap_count; i--;)
        sift_down(sorter, i);
    return sorter->heap_count ? sorter->heap[0]->at : NULL;
}

const void *sorter_next(struct sorter *sorter)
{
    if (!sorter->heap_count)
        return NULL;
    sorter->heap[0]->at += sorter->how.item_size;
    if (!has_item(sorter, sorter->heap[0]))
        sorter->heap[0] = sorter->heap[--sorter->heap_count];
    sift_down(sorter, 0);
    return sorter->heap_count ? sorter->heap[0]->at : NULL;
}

void sorter_close(struct sorter *sorter)
{
    if (!sorter)
        return;
    spill_free(&sorter->spill);
    free(sorter->items);
    free(sorter->runs);
    free(sorter->heap);
    free(sorter);
}
