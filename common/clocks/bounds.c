/*
 * Bellman and Ford's relaxation, with Tarjan's subtree disassembly: a tree tells which clock raised which.
 * When a clock is raised again, those below it wait until it raises them. If the clock that raises it is one
 * of them, the bounds contradict each other. Long chains of clocks thus take about linear time.
 */
#include "common/clocks/bounds.h"

struct clock {
    uint32_t before, after; /* The tree, as a ring in preorder. */
    uint32_t depth;         /* 0 for the root, and outside the tree. */
    bool queued;
};

struct search {
    struct clock *clocks; /* The root comes last. */
    uint32_t *queue;
    size_t size, head, tail;
};

struct bounds bounds_index(const struct bound *items, size_t count, size_t clocks, bool mirrored)
{
    struct bounds bounds = {mem_zeroed(count, sizeof *items), count, clocks,
                            .first = mem_zeroed(clocks + 1, sizeof *bounds.first)};
    for (size_t i = 0; i < count; i++)
        bounds.first[mirrored ? items[i].to : items[i].from]++;
    for (size_t i = 0; i < clocks; i++)
        bounds.first[i + 1] += bounds.first[i];
    for (size_t i = 0; i < count; i++) {
        struct bound bound =
            mirrored ? (struct bound){items[i].to, items[i].from, items[i].margin} : items[i];
        bounds.items[--bounds.first[bound.from]] = bound;
    }
    return bounds;
}

/* Puts the clock into the tree and the queue. */
static void attach(struct search *search, uint32_t id, uint32_t parent)
{
    struct clock *clocks = search->clocks;
    if (!clocks[id].queued)
        search->queue[search->tail++ % search->size] = id;
    clocks[id] = (struct clock){parent, clocks[parent].after, clocks[parent].depth + 1, true};
    clocks[clocks[parent].after].before = id;
    clocks[parent].after = id;
}

/* Takes the clock and those below it out of the tree. */
static void detach(struct clock *clocks, uint32_t id)
{
    if (!clocks[id].depth)
        return;
    uint32_t after = clocks[id].after;
    for (; clocks[after].depth > clocks[id].depth; after = clocks[after].after)
        clocks[after].depth = 0;
    clocks[id].depth = 0;
    clocks[after].before = clocks[id].before;
    clocks[clocks[id].before].after = after;
}

static bool raise_receivers(const struct bounds *bounds, struct search *search, int64_t *offsets,
                            uint32_t from)
{
    for (size_t i = bounds->first[from]; i < bounds->first[from + 1]; i++) {
        struct bound bound = bounds->items[i];
        __int128_t needed = (__int128_t)offsets[from] - bound.margin - bounds->slack;
        needed = MAX(MIN(needed, FARTHEST_OFFSET), -FARTHEST_OFFSET);
        if (offsets[bound.to] >= needed)
            continue;
        offsets[bound.to] = (int64_t)needed;
        detach(search->clocks, bound.to);
        if (!search->clocks[from].depth)
            return false;
        attach(search, bound.to, from);
    }
    return true;
}

bool bounds_raise(const struct bounds *bounds, int64_t *offsets)
{
    uint32_t root = (uint32_t)bounds->clocks;
    struct search search = {mem_zeroed(root + 1, sizeof *search.clocks),
                            mem_zeroed(root + 1, sizeof *search.queue), .size = root + 1};
    search.clocks[root] = (struct clock){.before = root, .after = root};
    for (uint32_t id = 0; id < root; id++)
        if (offsets[id] != UNBOUNDED)
            attach(&search, id, root);
    bool solved = true;
    while (solved && search.head < search.tail) {
        uint32_t from = search.queue[search.head++ % search.size];
        search.clocks[from].queued = false;
        solved = !search.clocks[from].depth || raise_receivers(bounds, &search, offsets, from);
    }
    free(search.clocks);
    free(search.queue);
    return solved;
}

void bounds_free(struct bounds *bounds)
{
    free(bounds->items);
    free(bounds->first);
}
