#include "common/figures/histogram.h"

enum {
    FEWEST_BARS = 8,
    FEWEST_TO_TRIM = 8,
};

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The clock's tick, as far as the durations show it. */
static int64_t tick_of(const struct spread *spread)
{
    int64_t tick = 0;
    for (size_t i = 0; i < spread->count; i++)
        tick = common_divisor(spread->samples[i].duration, tick);
    return spread->samples[0].duration < spread->samples[spread->count - 1].duration ? tick : 1;
}

/* Narrows `first` and `last` to the samples that are no outliers. */
static void trim(const struct spread *spread, int64_t tick, struct histogram *histogram,
                 const struct duration_count **first, const struct duration_count **last)
{
    __int128_t lower = spread_percentile(spread, 25), upper = spread_percentile(spread, 75);
    __int128_t reach = 3 * MAX(upper - lower, tick);
    for (; (*first)->duration < lower - reach; ++*first)
        histogram->shorter += (*first)->count;
    for (; (*last)->duration > upper + reach; --*last)
        histogram->longer += (*last)->count;
}

struct histogram histogram_of(const struct spread *spread)
{
    struct histogram histogram = {0};
    const struct duration_count *first = spread->samples, *last = first + spread->count - 1;
    int64_t tick = tick_of(spread), bars = FEWEST_BARS;
    if (spread->total >= FEWEST_TO_TRIM)
        trim(spread, tick, &histogram, &first, &last);
    while (bars < HISTOGRAM_BARS && (uint64_t)(bars * bars / 4) < spread->total)
        bars++;

    /* Bars that cut through ticks or buckets would draw a comb. */
    int64_t bucket = spread->bucketed ? bucket_width(last->duration) : 1, grain = MAX(MAX(tick, bucket), 1);
    histogram.start = first->duration / grain * grain;
    histogram.width = ((last->duration - histogram.start) / grain / bars + 1) * grain;
    for (const struct duration_count *sample = first; sample <= last; sample++) {
        size_t bar = (size_t)((sample->duration - histogram.start) / histogram.width);
        histogram.bars[bar] += sample->count;
        histogram.count = bar + 1;
    }
    return histogram;
}
