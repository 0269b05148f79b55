/* The one rule for which thread stands for a rank, in the figures, the analysis and the account of time. */
#ifndef TOPAJE_MAIN_THREAD_H
#define TOPAJE_MAIN_THREAD_H

#include "common/base/mem.h"

/* What the rule needs to know of a thread, from the whole trace and whatever the window is. */
struct thread_standing {
    bool initializes; /* It calls MPI_Init or MPI_Init_thread. */
    uint64_t calls;   /* Its outermost MPI calls. */
    uint64_t number;  /* That of its track. */
};

/* The main thread of a process comes first: the one that starts MPI, or calls it most, or else the first. */
static inline int compare_for_main_thread(struct thread_standing a, struct thread_standing b)
{
    if (a.initializes != b.initializes)
        return a.initializes ? -1 : 1;
    return a.calls != b.calls ? COMPARE(b.calls, a.calls) : COMPARE(a.number, b.number);
}

#endif
