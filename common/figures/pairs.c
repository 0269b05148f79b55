#include "common/figures/pairs.h"

#include <string.h>

#include "common/base/spill.h"
#include "common/figures/track_list.h"

/* Sorted pairs in the temporary file. */
struct run {
    uint64_t start, at, end;  /* In pairs. */
    struct pair *next, *last; /* In its share of the memory. */
    struct pair *share;
};

struct pairs {
    struct layout *layout;
    struct pair *items;
    size_t count, capacity, limit;
    struct map index; /* Into the items. */

    struct diagnostics diagnostics;
    struct spill spill;
    struct run *runs; /* While they are read, the first `live` are a heap. */
    size_t run_count, run_capacity, live, share;
    size_t next; /* Of the items, if there are no runs. */
    struct pair merged;
};

struct pairs *pairs_open(struct layout *layout, size_t in_memory)
{
    struct pairs *pairs = mem_zeroed(1, sizeof *pairs);
    pairs->layout = layout;
    pairs->limit = in_memory;
    pairs->spill.diagnostics = &pairs->diagnostics;
    return pairs;
}

static int compare_ends(const struct defs *defs, bool of_ranks, uint32_t left, uint32_t right)
{
    return of_ranks ? compare_processes(defs, left, right) : COMPARE(left, right);
}

static int compare_pairs(const void *left, const void *right, void *defs)
{
    const struct pair *a = left, *b = right;
    if (a->value != b->value)
        return COMPARE(a->value, b->value);
    if (a->of_ranks != b->of_ranks)
        return a->of_ranks ? 1 : -1;
    if (a->from != b->from)
        return compare_ends(defs, a->of_ranks, a->from, b->from);
    return compare_ends(defs, a->of_ranks, a->to, b->to);
}

static void sort_items(struct pairs *pairs)
{
    if (pairs->count)
        qsort_r(pairs->items, pairs->count, sizeof *pairs->items, compare_pairs, (void *)pairs->layout->defs);
    map_free(&pairs->index);
    pairs->index = (struct map){0};
}

static void write_run(struct pairs *pairs)
{
    uint64_t start = pairs->run_count ? pairs->runs[pairs->run_count - 1].end : 0;
    sort_items(pairs);
    GROW_TO(pairs->runs, pairs->run_capacity, pairs->run_count);
    pairs->runs[pairs->run_count++] = (struct run){.start = start, .end = start + pairs->count};
    spill_write(&pairs->spill, pairs->items, pairs->count * sizeof *pairs->items);
    pairs->count = 0;
}

void pairs_add(struct pairs *pairs, const struct event *link)
{
    const struct defs *defs = pairs->layout->defs;
    uint32_t from = track_at(defs, link->track)->process, to = track_at(defs, link->link.to)->process;
    bool of_ranks = from != NONE && to != NONE && value_at(defs, link->value)->role != LINK_IS_LOCAL;
    if (!of_ranks) {
        from = layout_place(pairs->layout, link->track);
        to = layout_place(pairs->layout, link->link.to);
    }
    if (UNLIKELY(pairs->count > pairs->limit))
        write_run(pairs);
    struct key key = {(uint64_t)link->value << 1 | of_ranks, from, to};
    struct map_slot *slot = map_slot(&pairs->index, key);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(pairs->items, pairs->capacity, pairs->count);
        pairs->items[pairs->count] = (struct pair){{0}, link->value, from, to, of_ranks};
        map_fill(&pairs->index, slot, key, pairs->count++);
    }
    volume_add(&pairs->items[slot->value].volume, volume_of_link(link));
}

/* False at the run's end. */
static bool refill(struct pairs *pairs, struct run *run)
{
    size_t count = (size_t)MIN(run->end - run->at, pairs->share), size = sizeof *run->share;
    if (!count || pairs->diagnostics.refusal ||
        !spill_read(&pairs->spill, run->at * size, run->share, count * size))
        return false;
    run->at += count;
    run->next = run->share;
    run->last = run->share + count - 1;
    return true;
}

static void swap_runs(struct run *a, struct run *b)
{
    struct run kept = *a;
    *a = *b;
    *b = kept;
}

static bool comes_before(const struct pairs *pairs, size_t a, size_t b)
{
    return compare_pairs(pairs->runs[a].next, pairs->runs[b].next, (void *)pairs->layout->defs) < 0;
}

static void sift_down(struct pairs *pairs, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < pairs->live; at = child) {
        child += child + 1 < pairs->live && comes_before(pairs, child + 1, child);
        if (!comes_before(pairs, child, at))
            return;
        swap_runs(&pairs->runs[at], &pairs->runs[child]);
    }
}

/* The runs share the memory that the items had. */
static void start_merge(struct pairs *pairs)
{
    if (pairs->count)
        write_run(pairs);
    GROW_TO(pairs->items, pairs->capacity, pairs->run_count);
    pairs->share = MAX(pairs->limit / pairs->run_count, 1);
    pairs->live = pairs->run_count;
    for (size_t i = 0; i < pairs->run_count; i++) {
        pairs->runs[i].share = pairs->items + i * pairs->share;
        pairs->runs[i].at = pairs->runs[i].start;
        if (!refill(pairs, &pairs->runs[i]))
            pairs->live = 0;
    }
    for (size_t i = pairs->live; i--;)
        sift_down(pairs, i);
}

const struct pair *pairs_first(struct pairs *pairs)
{
    if (pairs->run_count)
        start_merge(pairs);
    else if (pairs->index.count)
        sort_items(pairs);
    pairs->next = 0;
    return pairs_next(pairs);
}

const struct pair *pairs_next(struct pairs *pairs)
{
    if (!pairs->live)
        return pairs->next < pairs->count ? &pairs->items[pairs->next++] : NULL;
    struct run *top = pairs->runs;
    pairs->merged = *top->next;
    pairs->merged.volume = (struct volume){0};
    while (pairs->live && !compare_pairs(top->next, &pairs->merged, (void *)pairs->layout->defs)) {
        volume_add(&pairs->merged.volume, top->next->volume);
        if (top->next++ == top->last && !refill(pairs, top))
            swap_runs(top, &pairs->runs[--pairs->live]);
        sift_down(pairs, 0);
    }
    return &pairs->merged;
}

void pairs_close(struct pairs *pairs, struct diagnostics *diagnostics)
{
    if (!pairs)
        return;
    spill_free(&pairs->spill);
    diagnostics_absorb(diagnostics, &pairs->diagnostics);
    map_free(&pairs->index);
    free(pairs->items);
    free(pairs->runs);
    free(pairs);
}

static bool is_heavier(const struct volume *a, const struct volume *b, bool by_count)
{
    if (a->bytes == b->bytes || (by_count && a->count != b->count))
        return a->count > b->count;
    return a->bytes > b->bytes;
}

void heaviest_offer(struct heaviest *heaviest, const struct pair *pair)
{
    size_t at = heaviest->count;
    while (at && is_heavier(&pair->volume, &heaviest->pairs[at - 1].volume, heaviest->by_count))
        at--;
    if (at == HEAVIEST_PAIRS)
        return;
    heaviest->count = MIN(heaviest->count + 1, HEAVIEST_PAIRS);
    memmove(heaviest->pairs + at + 1, heaviest->pairs + at, (heaviest->count - at - 1) * sizeof *pair);
    heaviest->pairs[at] = *pair;
}
