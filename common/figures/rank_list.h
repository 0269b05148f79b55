/*
 * A row for each rank, with the times of its main thread. Times are nanoseconds inside the window, and do not
 * depend on the filters of states.
 */
#ifndef TOPAJE_RANK_LIST_H
#define TOPAJE_RANK_LIST_H

#include "common/figures/activity.h"
#include "common/figures/stats.h"
#include "common/figures/text.h"
#include "common/figures/track_list.h"

struct rank_row {
    uint32_t process;
    const char *name; /* Of that thread, or else of the rank's first track. */
    struct thread_standing standing;
    size_t timelines;
    bool timed; /* A thread of the rank has a record. If not, the times are 0 and mean nothing. */
    int64_t outside_mpi, in_mpi;
    struct volume sent, received;
};

/* By application, then by rank. */
struct rank_list {
    struct rank_row *rows; /* For the caller to free. */
    size_t count;
    bool has_mpi; /* The trace knows some state as an MPI call, or says that the program uses MPI. */
};

struct rank_list rank_list_of(const struct stats *stats, const struct activity *activity,
                              const struct track_list *tracks);

/* "rank3", or "app2.rank3", whatever its containers are called. */
struct short_text rank_name(const struct process *process);

#endif
