#include "libaky/stopwatch.h"

#include <string.h>

/* All in ticks, of which a nanosecond has two to four. */
enum {
    SPAN = 1 << 17,
    SCALE_SPAN = 1 << 24,
    MAX_READING = 400, /* A reading that took longer was interrupted, and fits no tick. */
};

enum {
    SCALE_TOLERANCE = 4096, /* One part in this many: a dozen nanoseconds over a span. */
    MAX_LEAD = 1000,        /* Nanoseconds. If the ticks ran further ahead, the clock was set back. */
};

bool stopwatch_is_possible(void)
{
    char name[8] = "";
    FILE *source =
        SIMULATED ? NULL : fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    if (!source)
        return false;
    bool by_ticks = fgets(name, sizeof name, source) && strcmp(name, "tsc\n") == 0;
    fclose(source);
    return by_ticks && stopwatch_ticks();
}

static void learn_scale(struct stopwatch *watch, struct reading now)
{
    uint64_t ticks = now.ticks - watch->scaled_at.ticks;
    if (ticks < SCALE_SPAN)
        return;
    double per_tick = (double)(now.time - watch->scaled_at.time) / (double)ticks;
    uint64_t scale = per_tick < 2 ? (uint64_t)(per_tick * 0x1p32) : 0;
    uint64_t change = scale > watch->scale ? scale - watch->scale : watch->scale - scale;
    watch->steady = change < scale / SCALE_TOLERANCE;
    watch->scale = scale;
    watch->scaled_at = now;
}

uint64_t stopwatch_refresh(struct stopwatch *watch)
{
    uint64_t furthest = watch->anchor.time + (watch->span * watch->scale >> 32);
    uint64_t before = stopwatch_ticks(), time = platform_time(), took = stopwatch_ticks() - before;
    struct reading now = {before + took / 2, time};
    if (took <= MAX_READING)
        learn_scale(watch, now);
    if (furthest - time < MAX_LEAD)
        now.time = furthest;
    watch->anchor = now;
    watch->span = took <= MAX_READING && watch->steady ? SPAN : 0;
    return now.time;
}
