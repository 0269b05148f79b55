#include "common/figures/rank_list.h"

/* Measures the timeline at `*at` with its side tracks, and moves past them. Several of these may show the
 * same MPI calls, so their times do not add up. */
static struct rank_row measure_timeline(const struct activity *activity, const struct track_list *tracks,
                                        size_t *at, size_t end)
{
    const struct layout *layout = activity->writing->layout;
    const struct member *first = &tracks->members[*at];
    int64_t in_mpi = 0, absent = 0;
    do {
        in_mpi = MAX(in_mpi, activity_time(activity, tracks->members[*at].track, USE_MPI));
        absent = MAX(absent, activity_time(activity, tracks->members[*at].track, USE_ABSENT));
    } while (++*at < end && !tracks->members[*at].timeline);

    struct rank_row row = {.process = first->process, .container = layout->placed[first->track]};
    const struct container *container = &layout->containers[row.container];
    row.timed = container->recorded && track_at(layout->defs, first->track)->kind == TRACK_THREAD;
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
        size_t end = track_list_rank_end(tracks, at), timelines = 1;
        struct rank_row row = measure_timeline(activity, tracks, &at, end);
        for (; at < end; timelines++) {
            struct rank_row other = measure_timeline(activity, tracks, &at, end);
            row = represents_better(&other, &row) ? other : row;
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

void rank_list_free(struct rank_list *list)
{
    free(list->rows);
}
