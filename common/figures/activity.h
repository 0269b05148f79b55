/*
 * What the timelines do inside the window, whichever states the filters keep: their time in MPI, and their
 * collectives. It is gathered before the selection, since a hidden MPI call is still no work.
 */
#ifndef TOPAJE_ACTIVITY_H
#define TOPAJE_ACTIVITY_H

#include "common/model/collective.h"
#include "common/model/main_thread.h"
#include "common/model/writer.h"

/* What the time in a state is, together with that of the states inside it. */
enum time_use {
    USE_WORK,
    USE_MPI,
    USE_ABSENT, /* The thread does not exist yet. */
    TIME_USES,
};

struct track_activity {
    int64_t time[TIME_USES]; /* Nanoseconds. Work is not counted: it is the rest of the lifetime. */

    uint64_t calls; /* The outermost of MPI, in all that is read. */
    bool initializes;

    int64_t since;         /* These three are of the outermost open state that is no work. */
    uint32_t value, level; /* Its depth, from 1; 0 if there is none. */
    uint32_t depth;
    bool known, kept;               /* Whether its rank is selected. */
    bool recorded, recorded_inside; /* That state has a record of a collective; the window has it. */
};

/* The calls of one collective operation, summed over its members. */
struct collective_total {
    __uint128_t sent, received;
    uint64_t calls;
    uint64_t sized; /* The calls whose bytes are known. */
};

/* Starts zeroed, apart from `writing`. */
struct activity {
    const struct writing *writing;
    struct track_activity *tracks;
    size_t track_capacity;
    struct collective_total collectives[OPERATIONS][2]; /* Blocking, then non-blocking. */
    uint64_t *calls; /* By value: the outermost MPI calls whose record, or else end, is in the window. */
    size_t call_capacity;
};

/* Takes events as a writer's preview() gets them. */
void activity_add(struct activity *activity, const struct event *events, size_t count);
/* Gives each timeline the times of its side tracks. Several may show the same MPI calls, so the longest
 * counts. */
void activity_finish(struct activity *activity);
/* What the rule for the main thread needs to know of a timeline, once the activity is finished. */
struct thread_standing activity_standing(const struct activity *activity, uint32_t timeline);
void activity_free(struct activity *activity);

static inline int64_t activity_time(const struct activity *activity, uint32_t track, enum time_use use)
{
    return track < activity->track_capacity ? activity->tracks[track].time[use] : 0;
}

#endif
