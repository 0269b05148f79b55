#include "common/figures/pairs.h"

#include <string.h>

#include "common/base/sorter.h"
#include "common/figures/track_list.h"

struct pairs {
    struct layout *layout;
    struct pair *items; /* Those met since the sorter was last fed. */
    size_t count, capacity, limit;
    struct map index; /* Into the items. */

    struct diagnostics diagnostics;
    struct sorter *sorter; /* It may hold a pair several times, with a part of its volume each. */
    const struct pair *next;
    struct pair whole;
};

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

struct pairs *pairs_open(struct layout *layout, size_t in_memory)
{
    struct pairs *pairs = mem_zeroed(1, sizeof *pairs);
    pairs->layout = layout;
    pairs->limit = in_memory;
    pairs->sorter = sorter_open((struct sorting){sizeof(struct pair), in_memory, compare_pairs,
                                                 (void *)layout->defs, &pairs->diagnostics});
    return pairs;
}

static void feed_sorter(struct pairs *pairs)
{
    map_free(&pairs->index);
    for (size_t i = 0; i < pairs->count; i++)
        sorter_add(pairs->sorter, &pairs->items[i]);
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
    if (UNLIKELY(pairs->count == pairs->limit))
        feed_sorter(pairs);
    struct key key = {(uint64_t)link->value << 1 | of_ranks, from, to};
    struct map_slot *slot = map_slot(&pairs->index, key);
    if (slot->value == MAP_ABSENT) {
        GROW_TO(pairs->items, pairs->capacity, pairs->count);
        pairs->items[pairs->count] = (struct pair){{0}, link->value, from, to, of_ranks};
        map_fill(&pairs->index, slot, key, pairs->count++);
    }
    volume_add(&pairs->items[slot->value].volume, volume_of_link(link));
}

const struct pair *pairs_first(struct pairs *pairs)
{
    feed_sorter(pairs);
    pairs->next = sorter_first(pairs->sorter);
    return pairs_next(pairs);
}

const struct pair *pairs_next(struct pairs *pairs)
{
    if (!pairs->next)
        return NULL;
    pairs->whole = *pairs->next;
    while ((pairs->next = sorter_next(pairs->sorter)) &&
           !compare_pairs(pairs->next, &pairs->whole, (void *)pairs->layout->defs))
        volume_add(&pairs->whole.volume, pairs->next->volume);
    return &pairs->whole;
}

void pairs_close(struct pairs *pairs, struct diagnostics *diagnostics)
{
    if (!pairs)
        return;
    sorter_close(pairs->sorter);
    diagnostics_absorb(diagnostics, &pairs->diagnostics);
    map_free(&pairs->index);
    free(pairs->items);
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
