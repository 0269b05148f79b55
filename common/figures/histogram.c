#include "common/figures/histogram.h"

#include <math.h>
#include <string.h>

static void merge(struct bar *into, const struct bar *more)
{
    into->count += more->count;
    into->time += MIN(more->time, UINT64_MAX - into->time);
    into->least = MIN(into->least, more->least);
    if (more->most > into->most) {
        into->most = more->most;
        into->start = more->start;
        into->track = more->track;
    }
}

static bool share_a_bar(const struct histogram *histogram, const struct bar *a, const struct bar *b)
{
    return a->most && b->most && a->step >> histogram->shift == b->step >> histogram->shift;
}

/* Widens the bars until they span no more than HISTOGRAM_BARS. */
static void widen(struct histogram *histogram)
{
    struct bar *bars = histogram->bars, *last = bars;
    uint32_t low = bars[histogram->count > 1 && !bars->most].step, high = bars[histogram->count - 1].step;
    while ((high >> histogram->shift) - (low >> histogram->shift) >= HISTOGRAM_BARS)
        histogram->shift++;
    for (size_t i = 1; i < histogram->count; i++) {
        if (share_a_bar(histogram, last, &bars[i]))
            merge(last, &bars[i]);
        else
            *++last = bars[i];
    }
    histogram->count = (uint16_t)(last + 1 - bars);
}

/* Newcomers get half the budget, so that a flood of rare names leaves room for the frequent ones to grow. */
static void grow(struct histogram *histogram, size_t *spent)
{
    size_t more = MAX(histogram->capacity, 1), bytes = more * sizeof *histogram->bars;
    if (*spent + bytes > (histogram->capacity ? HISTOGRAM_BUDGET : HISTOGRAM_BUDGET / 2)) {
        free(histogram->bars);
        *histogram = (struct histogram){.lost = true};
        return;
    }
    *spent += bytes;
    histogram->capacity = (uint16_t)(histogram->capacity + more);
    histogram->bars = mem_resize(histogram->bars, histogram->capacity, sizeof *histogram->bars);
}

static void insert(struct histogram *histogram, size_t at, struct bar call, size_t *spent)
{
    if (histogram->count == histogram->capacity)
        grow(histogram, spent);
    if (histogram->lost)
        return;
    memmove(histogram->bars + at + 1, histogram->bars + at, (histogram->count++ - at) * sizeof call);
    histogram->bars[at] = call;
    widen(histogram);
}

/* The first bar that reaches up to the duration, or the count of bars. */
static size_t place_of(const struct histogram *histogram, int64_t duration)
{
    size_t low = 0, left = histogram->count;
    for (; left > 1; left -= left / 2)
        low += histogram->bars[low + left / 2 - 1].most < duration ? left / 2 : 0;
    return low + (left && histogram->bars[low].most < duration);
}

void histogram_add(struct histogram *histogram, uint32_t track, int64_t start, int64_t end, size_t *spent)
{
    int64_t duration = end - start;
    struct bar call = {1, (uint64_t)duration, duration, duration, start, track, 0}, *bars = histogram->bars;
    size_t at = place_of(histogram, duration);
    if (LIKELY(at < histogram->count && bars[at].least <= duration)) {
        merge(&bars[at], &call);
        return;
    }
    call.step = duration ? (uint32_t)(HISTOGRAM_STEPS * log2((double)duration)) : 0;
    if (at && share_a_bar(histogram, &bars[at - 1], &call))
        merge(&bars[at - 1], &call);
    else if (!histogram->lost)
        insert(histogram, at, call, spent);
}
