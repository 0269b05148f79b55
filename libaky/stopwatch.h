/* A thread's time, as platform_time() gives it but at a third of the cost. For some 50 microseconds after
 * a real reading it counts the processor's ticks, whose rate it learns from the readings themselves. */
#ifndef LIBAKY_STOPWATCH_H
#define LIBAKY_STOPWATCH_H

#include "libaky/platform.h"

#include <stdbool.h>

struct reading {
    uint64_t ticks, time;
};

/* Starts zeroed, apart from `enabled`. */
struct stopwatch {
    struct reading anchor;
    uint64_t span;  /* For how many ticks the anchor serves; 0 if it does not. */
    uint64_t scale; /* Nanoseconds per tick, times 2^32. */
    struct reading scaled_at;
    bool steady; /* The last two measurements of the scale agree. */
    bool enabled;
};

/* Whether the kernel keeps its own time by these ticks, and so vouches that all cores agree on them. */
bool stopwatch_is_possible(void);

/* Takes a real reading. */
uint64_t stopwatch_refresh(struct stopwatch *watch);

static inline uint64_t stopwatch_ticks(void)
{
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

static inline uint64_t stopwatch_time(struct stopwatch *watch)
{
    if (watch->span) {
        uint64_t elapsed = stopwatch_ticks() - watch->anchor.ticks;
        if (elapsed < watch->span)
            return watch->anchor.time + (elapsed * watch->scale >> 32);
    }
    return watch->enabled ? stopwatch_refresh(watch) : platform_time();
}

#endif
