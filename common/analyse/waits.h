/*
 * Keeps each wait that is found, with the part of it that its cause has only passed on. That is the time
 * which the cause has itself waited since the two last met, beyond what the waiter has.
 */
#ifndef TOPAJE_WAITS_H
#define TOPAJE_WAITS_H

#include "common/analyse/threads.h"
#include "common/model/analysis.h"

struct wait {
    int64_t enter, leave; /* Of the call, or of the whole polling loop. */
    int64_t start, length;
    int64_t direct;      /* The part of the length that is not passed on. */
    int64_t met;         /* When the waiter and its cause last met. */
    int64_t cause_enter; /* Of the call that it waited for. */
    struct call_place place;
    uint32_t cause_call, cause_site;
    uint32_t cause; /* The index of a thread. */
    /* The waits of the cause that are passed on: the low bits of the number of the first, how many, and their
     * time. */
    uint32_t first_passed, passed_count;
    float passed_time;
    uint8_t kind;
    bool counts; /* If not, it is none of the waits by their definitions, but it does hold the thread up. */
};

/* What settling a call has found. */
struct holdup {
    const struct call *cause; /* NULL if the call has not waited. */
    int64_t from, until;
    enum wait_kind kind;
    bool counts;
    bool all_meet; /* The waiter meets more than its cause, which waits_meet() is told. */
};

/* A moment at which all members of a communicator are in one collective operation. */
struct meeting {
    int64_t time;
    uint64_t serial, series; /* These tell the operation, and its communicator, from others. */
    size_t size;
};

/* Starts zeroed, apart from the first two fields. */
struct waits_log {
    struct threads *threads;
    size_t limit; /* Of the pairs of threads whose last meeting is remembered. */

    int64_t first_meeting; /* When all ranks were in MPI_Init, or 0. */
    struct thread_waits *items;
    size_t capacity;
    struct journal order; /* The index of the thread of each wait, in the order in which they were found. */
    struct map pair_index;
    struct pair_meeting *pairs;
    size_t pair_capacity;
};

/* Takes the waits of a thread in their order, and those of all threads in the order of their calls' leaves.
 */
void waits_add(struct waits_log *log, struct call *call, struct holdup holdup);
/* Tells that the thread takes part in the meeting, after any wait for it was added. */
void waits_meet(struct waits_log *log, const struct thread *thread, struct meeting meeting);
/* The thread's journal of struct wait. */
struct journal *waits_of(struct waits_log *log, const struct thread *thread);
void waits_free(struct waits_log *log);

/* Its time inside the window. */
static inline int64_t wait_time(const struct time_window *window, const struct wait *wait)
{
    return wait->counts ? window_overlap(window, wait->start, wait->start + wait->length) : 0;
}

#endif
