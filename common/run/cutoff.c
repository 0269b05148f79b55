#include "common/run/cutoff.h"

enum {
    CUTOFF_SAMPLE = 1 << 16
};

static int most_important_first(const void *left, const void *right)
{
    return COMPARE(*(const importance *)right, *(const importance *)left);
}

/* Multiples of the golden ratio pick evenly, and do not fall in step with a loop of the traced program. */
bool cutoffs_offer(struct cutoffs *cutoffs, importance item)
{
    uint64_t lot = ++cutoffs->offered * 0x9e3779b97f4a7c15U;
    if (lot > UINT64_MAX >> cutoffs->halvings)
        return false;
    GROW_TO(cutoffs->sample, cutoffs->capacity, cutoffs->count);
    cutoffs->sample[cutoffs->count++] = item;
    return cutoffs->count == CUTOFF_SAMPLE;
}

static void sort_sample(struct cutoffs *cutoffs)
{
    if (cutoffs->count)
        qsort(cutoffs->sample, cutoffs->count, sizeof *cutoffs->sample, most_important_first);
}

importance cutoff_for(struct cutoffs *cutoffs, uint64_t wanted)
{
    uint64_t in_sample = wanted >> cutoffs->halvings;
    sort_sample(cutoffs);
    if (!in_sample)
        return KEEP_NOTHING;
    return in_sample < cutoffs->count ? cutoffs->sample[in_sample - 1] : cutoffs->floor;
}

void cutoffs_make_room(struct cutoffs *cutoffs, uint64_t still_wanted)
{
    cutoffs->floor = cutoff_for(cutoffs, MAX(still_wanted, (uint64_t)1 << cutoffs->halvings));
    while (cutoffs->sample[cutoffs->count - 1] < cutoffs->floor)
        cutoffs->count--;
    if (cutoffs->count <= CUTOFF_SAMPLE / 2)
        return;
    cutoffs->count /= 2;
    cutoffs->halvings++;
    for (size_t i = 0; i < cutoffs->count; i++)
        cutoffs->sample[i] = cutoffs->sample[2 * i];
}
