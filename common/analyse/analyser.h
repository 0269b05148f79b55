/* The state of the stage, and the steps that it takes. */
#ifndef TOPAJE_ANALYSER_H
#define TOPAJE_ANALYSER_H

#include "common/analyse/analyse.h"
#include "common/analyse/handovers.h"
#include "common/analyse/members.h"
#include "common/analyse/messages.h"
#include "common/analyse/slow_polls.h"
#include "common/analyse/waits.h"

enum {
    LARGE_SHARE =
        20 /* Time that is no known wait is a finding from one part in this many of the ranks' time. */
};

/* A part of the critical path. */
struct stretch {
    int64_t from, to;
};

/* What the critical path needs of a thread, besides its waits. */
struct thread_path {
    struct journal stretches;
    int64_t walked_to;
};

struct analyser {
    struct stage stage;
    struct stage_context *context;
    struct analyse_plan plan; /* Its window has no `rebase`. */
    struct journal_file file;
    struct threads threads;
    struct sides sides;
    struct messages messages;
    struct instances instances;
    struct members members;
    struct waits_log waits;
    struct slow_polls slow_polls;
    struct handovers handovers;
    struct thread_path *paths; /* For each thread. */
    size_t path_capacity;

    int64_t now; /* The latest leave of a call. */
    struct {
        bool seen;
        int64_t last_enter, last_leave;
    } init;
    struct {
        struct thread *thread; /* NULL if there is none. */
        int64_t enter;
    } finale;                               /* The Finalize that enters last. */
    uint32_t called;                        /* The kinds of all calls, with a bit for each. */
    bool completes_receives;                /* Some Wait or Test has a record of the message that it takes. */
    uint64_t exchanges, recorded_exchanges; /* The calls of Sendrecv, and those that have a message. */
    __int128_t
        in_nonblocking; /* The time inside the window in the calls that finish non-blocking collectives. */
    uint64_t early_members[WAIT_KINDS]; /* Those that end before the member that they wait for begins. */

    struct thread **sorted_threads; /* All, in the order of their ranks. */
    struct thread **main_threads;   /* For each rank. */
    const char *lost_messages;      /* NULL, or the reason why much time in receives cannot be explained. */
    __int128_t ranks_time;          /* That of all ranks inside the window, between Init and Finalize. */
    struct analysis results;
    struct arena arena; /* Of the results. */
    uint32_t wait_values[WAIT_KINDS], path_value;
};

/* settle.c: finds the waits, and the ideal leaves, of the calls of which all is known; or, if `ended`, of
 * all. */
void settle_calls(struct analyser *analyser, bool ended);

/* conclude.c: after the last call is settled, fills the results. */
void conclude(struct analyser *analyser);

/* ranks.c: lists the ranks, and gives each thread its own. Returns whether some seem to be missing. */
bool list_ranks(struct analyser *analyser);
/* ranks.c: from the first start to the last end of the ranks' main threads. */
struct stretch span_of_ranks(const struct analyser *analyser);
/* serialisation.c. `no_replay` is NULL, or why the ideal run is not known. */
void find_serialisation(struct analyser *analyser, const char *no_replay);

/* path.c. It starts at the last Finalize, or without one at the end of the run. */
void walk_critical_path(struct analyser *analyser);

/* tracks.c */
void define_tracks(struct analyser *analyser);
void hand_on_tracks(struct analyser *analyser);

static inline struct thread_path *path_of(struct analyser *analyser, const struct thread *thread)
{
    GROW_TO(analyser->paths, analyser->path_capacity, thread->index);
    return &analyser->paths[thread->index];
}

/* Whether the time is enough for a finding, although it is no known wait. */
static inline bool is_large_share(const struct analyser *analyser, __int128_t time)
{
    return time && time * LARGE_SHARE >= analyser->ranks_time;
}

static inline int64_t clip(const struct analyser *analyser, int64_t time)
{
    return window_clip(&analyser->plan.window, time);
}

#endif
