#include "common/order/ticks.h"

#include "common/base/limits.h"

static const uint64_t billion = 1000000000;

struct ticks ticks_at_rate(double ticks_per_second, int64_t base)
{
    /* The rate in thousandths, so that both 0.5 and 3699958577 are exact. */
    __uint128_t rate = (__uint128_t)((long double)MAX(MIN(ticks_per_second, 1e18), 1e-3) * 1000 + 0.5L);
    __uint128_t period = ((__uint128_t)(billion * 1000) << 64) / rate;
    __uint128_t farthest = ((__uint128_t)1 << (64 + LIMIT_TIME_BITS)) / period;
    return (struct ticks){base, (uint64_t)(period >> 64), (uint64_t)period,
                          .farthest = (uint64_t)MIN(farthest, (__uint128_t)1 << 62)};
}

static __uint128_t scale(const struct ticks *ticks, uint64_t count)
{
    return (__uint128_t)count * ticks->whole + (((__uint128_t)count * ticks->fraction + (1ULL << 63)) >> 64);
}

int64_t ticks_since_zero(const struct ticks *ticks, int64_t tick)
{
    int64_t size =
        (int64_t)MIN(scale(ticks, tick < 0 ? -(uint64_t)tick : (uint64_t)tick), (__uint128_t)1 << 62);
    return tick < 0 ? -size : size;
}

static NEVER_INLINE int64_t convert(struct ticks *ticks, uint64_t time)
{
    uint64_t ahead = time - (uint64_t)ticks->base;
    bool before = (int64_t)ahead < 0;
    uint64_t distance = before ? -ahead : ahead;
    ticks->negative |= before;
    ticks->strayed |= distance > ticks->farthest;
    int64_t size = (int64_t)scale(ticks, MIN(distance, ticks->farthest));
    return before ? -size : size;
}

static NEVER_INLINE void convert_both_ends(struct ticks *ticks, struct event *event)
{
    if (event->kind == EVENT_LINK) {
        uint64_t time = (uint64_t)event->time;
        int64_t duration = event->link.duration;
        link_set_times(event, convert(ticks, time - (uint64_t)MAX(duration, 0)),
                       convert(ticks, time + (uint64_t)MIN(duration, 0)));
        return;
    }
    int64_t end = convert(ticks, (uint64_t)event->time + (uint64_t)event->interval.duration);
    event->time = convert(ticks, (uint64_t)event->time);
    event->interval.duration = MAX(end - event->time, 0);
}

enum rate {
    RATE_NANOSECONDS,
    RATE_WHOLE,
    RATE_ANY,
};

static ALWAYS_INLINE void convert_all(struct ticks *ticks, struct events *batch, enum rate rate)
{
    const struct ticks fixed = *ticks;
#pragma GCC unroll 4
    for (struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        uint64_t ahead = (uint64_t)event->time - (uint64_t)fixed.base;
        if (rate != RATE_NANOSECONDS && UNLIKELY(event->kind >= EVENT_INTERVAL))
            convert_both_ends(ticks, event);
        else if (UNLIKELY(ahead > fixed.farthest))
            event->time = convert(ticks, (uint64_t)event->time);
        else if (rate == RATE_ANY)
            event->time = (int64_t)scale(&fixed, ahead);
        else
            event->time = (int64_t)(rate == RATE_WHOLE ? ahead * fixed.whole : ahead);
    }
}

void ticks_convert(struct ticks *ticks, struct events *batch)
{
    if (ticks->fraction)
        convert_all(ticks, batch, RATE_ANY);
    else if (ticks->whole > 1)
        convert_all(ticks, batch, RATE_WHOLE);
    else
        convert_all(ticks, batch, RATE_NANOSECONDS);
}
