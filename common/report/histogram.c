#include "common/report/histogram.h"

enum {
    FEWEST_BARS = 8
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

/* Narrows `first` and `last` to the samples that are no outliers. */
static void trim(const struct spread *spread, struct histogram *histogram, const struct sample **first,
                 const struct sample **last)
{
    __int128_t lower = spread_percentile(spread, 25), upper = spread_percentile(spread, 75);
    int64_t p5 = spread_percentile(spread, 5), p95 = spread_percentile(spread, 95);
    __int128_t low = MIN(lower - 3 * (upper - lower), p5), high = MAX(upper + 3 * (upper - lower), p95);
    for (; (*first)->duration < low; ++*first)
        histogram->shorter += (*first)->count;
    for (; (*last)->duration > high; --*last)
        histogram->longer += (*last)->count;
}

/* Bars that cut through clock ticks or buckets would draw a comb, so their edges are multiples of this. */
static int64_t grain_of(const struct spread *spread, const struct sample *first, const struct sample *last)
{
    int64_t tick = 0, bucket = spread->bucketed ? bucket_width(last->duration) : 1;
    for (const struct sample *sample = first; sample <= last; sample++)
        tick = common_divisor(sample->duration, tick);
    if (first->duration == last->duration)
        return bucket;
    return MAX(tick, bucket);
}

struct histogram histogram_of(const struct spread *spread)
{
    struct histogram histogram = {0};
    const struct sample *first = spread->samples, *last = first + spread->count - 1;
    trim(spread, &histogram, &first, &last);

    int64_t bars = FEWEST_BARS, grain = grain_of(spread, first, last);
    while (bars < HISTOGRAM_BARS && (uint64_t)(bars * bars / 4) < spread->total)
        bars++;
    histogram.start = first->duration / grain * grain;
    histogram.width = ((last->duration - histogram.start) / grain / bars + 1) * grain;
    for (const struct sample *sample = first; sample <= last; sample++) {
        size_t bar = (size_t)((sample->duration - histogram.start) / histogram.width);
        histogram.bars[bar] += sample->count;
        histogram.count = bar + 1;
    }
    return histogram;
}
