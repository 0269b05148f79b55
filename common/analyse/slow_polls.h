/*
 * A row of polls with many long pauses is no wait, since the program may work in the pauses. But it may as
 * well sleep in them. This adds up the time that is thus in doubt, until the other rank is ready.
 */
#ifndef TOPAJE_SLOW_POLLS_H
#define TOPAJE_SLOW_POLLS_H

#include "common/analyse/threads.h"
#include "common/model/analysis.h"

/* Starts zeroed, apart from `threads`. */
struct slow_polls {
    const struct threads *threads;

    __int128_t time; /* Inside the window. */
    uint64_t count;  /* Of the rows. */
    struct thread_polls *items;
    size_t capacity;
};

/* Takes a call that has finished a part, and the call that it needed for that. */
void slow_polls_add(struct slow_polls *polls, const struct call *call, const struct call *cause);
/* Returns a finding without text or options. It names the thread that is polled for most, beyond its own
 * polling. There must be some time, and `sorted` has all threads in the order of their ranks. */
struct finding slow_polls_finding(const struct slow_polls *polls, struct thread *const *sorted);

#endif
