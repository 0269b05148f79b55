#include "common/figures/rank_list.h"

#include <inttypes.h>

static struct rank_row measure_timeline(const struct activity *activity, const struct member *timeline)
{
    const struct layout *layout = activity->writing->layout;
    int64_t in_mpi = activity_time(activity, timeline->track, USE_MPI);
    int64_t absent = activity_time(activity, timeline->track, USE_ABSENT);
    struct rank_row row = {.process = timeline->process, .name = timeline->name};
    const struct container *container = &layout->containers[layout->placed[timeline->track]];
    row.timed = container->recorded && track_at(layout->defs, timeline->track)->kind == TRACK_THREAD;
    if (row.timed) {
        row.in_mpi = in_mpi;
        row.outside_mpi = MAX(container->end - container->start - absent - in_mpi, 0);
    }
    return row;
}

static bool represents_better(const struct rank_row *a, const struct rank_row *b)
{
    if (a->timed != b->timed)
        return a->timed;
    return a->in_mpi != b->in_mpi ? a->in_mpi > b->in_mpi : a->outside_mpi > b->outside_mpi;
}

static int compare_rows(const void *left, const void *right, void *defs)
{
    const struct rank_row *a = left, *b = right;
    return compare_processes(defs, a->process, b->process);
}

struct rank_list rank_list_of(const struct stats *stats, const struct activity *activity,
                              const struct track_list *tracks)
{
    struct rank_list list = {.rows = mem_zeroed(tracks->ranks, sizeof *list.rows)};
    for (size_t at = 0; at < tracks->count && tracks->members[at].process != NONE;) {
        size_t end = track_list_rank_end(tracks, at), timelines = 0;
        struct rank_row row = measure_timeline(activity, &tracks->members[at]);
        for (; at < end; at++) {
            struct rank_row other = measure_timeline(activity, &tracks->members[at]);
            row = represents_better(&other, &row) ? other : row;
            timelines += tracks->members[at].timeline;
        }
        row.timelines = timelines;
        if (row.process < stats->process_capacity) {
            row.sent = stats->processes[row.process].sent;
            row.received = stats->processes[row.process].received;
        }
        list.rows[list.count++] = row;
    }
    qsort_r(list.rows, list.count, sizeof *list.rows, compare_rows, (void *)stats->defs);
    return list;
}

struct figure rank_name(const struct process *process)
{
    return process->application
               ? figure_printf("app%" PRIu32 ".rank%" PRIu64, process->application + 1, process->rank)
               : figure_printf("rank%" PRIu64, process->rank);
}
