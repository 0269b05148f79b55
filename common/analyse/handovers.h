/*
 * Finds where one thread or GPU stream of a process lets another go on: at forks, barriers and joins, at the
 * launch of a kernel, between streams, between MPI calls that must come in order, and where the host waits
 * for the GPU. The critical path follows these.
 */
#ifndef TOPAJE_HANDOVERS_H
#define TOPAJE_HANDOVERS_H

#include "common/analyse/threads.h"

enum {
    LEAST_WAIT = 20000 /* A pause between two states that has fewer nanoseconds is only their overhead. */
};

/* A thread goes on because of what another has done. */
struct release {
    int64_t time, cause_time;
    struct thread *cause;
    bool
        only_if_idle; /* It has waited for that only if it has done nothing else since before `cause_time`. */
};

/* Starts zeroed, apart from `threads`. */
struct handovers {
    struct threads *threads;
    struct handover_thread *by_thread;
    size_t thread_count, thread_capacity;
    struct handover_process *by_process;
    size_t process_capacity;
    bool has_teams; /* Some process has two threads or streams. */
    bool has_waits; /* The trace tells what some thread has waited for at a barrier, a join or a GPU. */
};

static inline bool occupies_stream(struct state_meaning meaning)
{
    return meaning.gpu_role == ROLE_WORK || meaning.gpu_role == ROLE_COPY;
}

/* For the function below. */
void handovers_follow_state(struct handovers *handovers, const struct event *event);

/* Takes an ENTER or a LEAVE that the threads have just taken. */
static inline void handovers_take_state(struct handovers *handovers, const struct event *event)
{
    if (handovers->has_teams || handovers->thread_count < handovers->threads->count)
        handovers_follow_state(handovers, event);
}

/* Takes any link. */
void handovers_take_link(struct handovers *handovers, const struct event *link);
/* After the last event, and before the functions below. */
void handovers_finish(struct handovers *handovers);
/* Returns the thread's journal of struct release whose last one is the latest up to that time, or NULL. It
 * drops those that are later. */
struct journal *handovers_latest(struct handovers *handovers, const struct thread *thread, int64_t time);
/* Whether the trace ties the kernels of this stream to their launches. */
bool handovers_know_launches(const struct handovers *handovers, const struct thread *stream);
void handovers_free(struct handovers *handovers);

#endif
