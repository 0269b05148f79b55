/* The state of the stage, and what its parts ask of each other. */
#ifndef TOPAJE_ANALYSER_H
#define TOPAJE_ANALYSER_H

#include "common/analyse/analyse.h"
#include "common/analyse/instances.h"
#include "common/analyse/messages.h"

/* A call that waited, or at which the critical path would leave the thread. */
struct wait {
    int64_t enter, leave;
    int64_t start, length; /* The length may be 0. */
    int64_t hop_from;      /* From here on the path is on this thread; before, */
    int64_t hop_to;        /* it is on `leader` up to this time. */
    struct thread *leader; /* Or NULL. */
    uint32_t cause;        /* A timeline. */
    uint32_t call, caller;
    enum wait_kind kind;
};

/* A thread starts a task, or joins a team, that another has made. */
struct start {
    int64_t time, made;
    struct thread *maker;
    bool task;
};

/* A part of the critical path. */
struct stretch {
    int64_t from, to;
};

/* A rank is represented by one of its threads. */
struct rank {
    struct thread *thread;
};

struct analyser {
    struct stage stage;
    struct stage_context *context;
    struct analyse_plan plan; /* Its window has no `rebase`. */
    struct journal_file file;
    struct threads threads;
    struct calls calls;
    struct messages messages;
    struct instances instances;

    int64_t now;        /* The latest leave of a call. */
    int64_t last_init;  /* The latest enter of Init, or -1. */
    struct call finale; /* The Finalize that enters last; `thread` is NULL if there is none. */
    bool receives;      /* Some call is a blocking receive. */
    uint64_t exchanges, recorded_exchanges; /* Calls of Sendrecv, and those that have a message. */
    uint64_t early_members[WAIT_KINDS];     /* Those that end before the member that they wait for begins. */

    struct rank *ranks;
    struct analysis results;
    struct arena arena; /* Of the results. */
    uint32_t wait_values[WAIT_KINDS], path_value;
};

/* settle.c: finds the waits, and the ideal leaves, of the calls of which all is known; or else of all. */
void settle_calls(struct analyser *analyser, bool ended);

/* conclude.c: after the last call is settled, fills the results through the next four, in this order. */
void conclude(struct analyser *analyser);

/* ranks.c: lists the ranks, and sorts the threads by them. Returns whether some seem to be missing. */
bool list_ranks(struct analyser *analyser);
/* efficiency.c. `no_replay` is NULL, or why the ideal run is not known. */
void find_efficiencies(struct analyser *analyser, const char *no_replay);
/* waits.c: adds up the kinds that are not absent, and makes the findings. */
void add_up_waits(struct analyser *analyser);
/* path.c */
void walk_critical_path(struct analyser *analyser);

/* tracks.c */
void define_tracks(struct analyser *analyser);
void hand_on_tracks(struct analyser *analyser);

/* times.c: zeroed arrays. One by value has the time of each at the value plus 1, and is to be freed. */
__int128_t *times_by_rank(struct analyser *analyser);
__int128_t *times_by_value(const struct analyser *analyser);
/* Frees the array by value. */
struct named_times times_sorted(struct analyser *analyser, __int128_t *times);

static inline int64_t clip(const struct analyser *analyser, int64_t time)
{
    return window_clip(&analyser->plan.window, time);
}

#endif
