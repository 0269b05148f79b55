#include "common/write/html/bins.h"

static void replace_shortest(struct candidates *candidates, uint32_t value, uint64_t time)
{
    size_t shortest = 0;
    for (size_t i = 1; i < BIN_CANDIDATES; i++)
        shortest = candidates->times[i] < candidates->times[shortest] ? i : shortest;
    candidates->others += MIN(time, candidates->times[shortest]);
    if (time > candidates->times[shortest]) {
        candidates->values[shortest] = value;
        candidates->times[shortest] = time;
    }
}

static inline void add_time(struct candidates *candidates, uint32_t value, uint64_t time)
{
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->values[i] == value) {
            candidates->times[i] += time;
            return;
        }
    }
    if (candidates->count == BIN_CANDIDATES) {
        replace_shortest(candidates, value, time);
        return;
    }
    candidates->values[candidates->count] = value;
    candidates->times[candidates->count++] = time;
}

static void add_bin(struct candidates *candidates, const struct bin *bin, unsigned halvings)
{
    for (size_t i = 0; i < BIN_STATES && bin->shares[i]; i++)
        add_time(candidates, bin->values[i], bin->shares[i] >> halvings);
    candidates->others += bin->others >> halvings;
}

/* Takes candidates whose times are shares, and leaves them empty. */
static struct bin keep_largest(struct candidates *candidates)
{
    struct bin bin = {.others = (uint32_t)candidates->others};
    for (size_t place = 0; place < MIN(BIN_STATES, candidates->count); place++) {
        size_t best = 0;
        for (size_t i = 1; i < candidates->count; i++)
            best = candidates->times[i] > candidates->times[best] ? i : best;
        bin.values[place] = candidates->values[best];
        bin.shares[place] = (uint32_t)candidates->times[best];
        candidates->times[best] = 0;
    }
    for (size_t i = 0; i < candidates->count; i++)
        bin.others += (uint32_t)candidates->times[i];
    candidates->count = candidates->others = 0;
    return bin;
}

static uint64_t share_of(uint64_t time, unsigned shift)
{
    return shift > BIN_WHOLE_BITS ? time >> (shift - BIN_WHOLE_BITS) : time << (BIN_WHOLE_BITS - shift);
}

static void close_bin(struct bins *bins)
{
    struct candidates *candidates = &bins->candidates;
    if (!candidates->count)
        return;
    for (size_t i = 0; i < candidates->count; i++)
        candidates->times[i] = share_of(candidates->times[i], bins->shift);
    candidates->others = share_of(candidates->others, bins->shift);
    GROW_TO(bins->items, bins->capacity, bins->limit - 1);
    add_bin(candidates, &bins->items[bins->open], 0);
    bins->items[bins->open] = keep_largest(candidates);
    bins->count = bins->open + 1;
}

static void halve(struct bins *bins)
{
    for (size_t i = 0; i < bins->count; i++) {
        add_bin(&bins->candidates, &bins->items[i], 1);
        bins->items[i] = (struct bin){0};
        if (i % 2 || i + 1 == bins->count)
            bins->items[i / 2] = keep_largest(&bins->candidates);
    }
    bins->count = (bins->count + 1) / 2;
    bins->open /= 2;
    bins->shift++;
}

void bins_widen(struct bins *bins, unsigned shift)
{
    close_bin(bins);
    while (bins->shift < shift || bins->count > bins->limit)
        halve(bins);
    if (bins->capacity > bins->limit) {
        bins->capacity = bins->limit;
        bins->items = mem_resize(bins->items, bins->capacity, sizeof *bins->items);
    }
}

void bins_add(struct bins *bins, uint64_t from, uint64_t to, uint32_t value)
{
    while (from < to && UNLIKELY((to - 1) >> bins->shift >= bins->limit))
        bins_widen(bins, bins->shift + 1);
    while (from < to) {
        uint64_t bin = from >> bins->shift, end = MIN(to, (bin + 1) << bins->shift);
        if (bin != bins->open) {
            close_bin(bins);
            bins->open = bin;
        }
        add_time(&bins->candidates, value, end - from);
        from = end;
    }
}

void bins_free(struct bins *bins)
{
    free(bins->items);
}
