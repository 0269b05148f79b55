#include "common/figures/rank_list.h"

#include <inttypes.h>

static struct rank_row measure_timeline(const struct activity *activity, const struct listed_track *timeline)
{
    const struct layout *layout = activity->writing->layout;
    int64_t in_mpi = activity_time(activity, timeline->track, USE_MPI);
    int64_t absent = activity_time(activity, timeline->track, USE_ABSENT);
    struct rank_row row = {.process = timeline->process,
                           .name = timeline->name,
                           .standing = activity_standing(activity, timeline->track)};
    const struct container *container = &layout->containers[layout->placed[timeline->track]];
    const struct track *track = track_at(layout->defs, timeline->track);
    row.timed = container->recorded && track->kind == TRACK_THREAD && !track_is_on_gpu(track);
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
    return compare_for_main_thread(a->standing, b->standing) < 0;
}

static int compare_rows(const void *left, const void *right, void *defs)
{
    const struct rank_row *a = left, *b = right;
    return compare_processes(defs, a->process, b->process);
}

static bool is_of_mpi_program(const struct defs *defs)
{
    for (uint32_t id = 0; id < defs->values.count; id++)
        if (value_is_mpi_call(value_at(defs, id)))
            return true;
    return defs->declares_mpi;
}

/*
 * Paraver's tools add counters as the tasks of a further application, which are no ranks. Returns for each
 * process whether it is one of those, in an array to be freed.
 */
static bool *find_counter_tasks(const struct activity *activity)
{
    const struct defs *defs = activity->writing->defs;
    struct map with_states = {0};
    for (uint32_t id = 0; id < MIN(activity->track_capacity, defs->tracks.count); id++)
        if (activity->tracks[id].known && track_at(defs, id)->process != NONE)
            map_set(&with_states,
                    (struct key){process_at(defs, track_at(defs, id)->process)->application, 0, 0}, 0);
    bool *counter_tasks = mem_zeroed(defs->processes.count, sizeof *counter_tasks);
    for (uint32_t id = 0; id < defs->processes.count && with_states.count; id++)
        counter_tasks[id] =
            map_get(&with_states, (struct key){process_at(defs, id)->application, 0, 0}) == MAP_ABSENT;
    map_free(&with_states);
    return counter_tasks;
}

struct rank_list rank_list_of(const struct stats *stats, const struct activity *activity,
                              const struct track_list *tracks)
{
    struct rank_list list = {.rows = mem_zeroed(tracks->ranks, sizeof *list.rows),
                             .has_mpi = is_of_mpi_program(stats->defs)};
    bool *counter_tasks = find_counter_tasks(activity);
    for (size_t at = 0; at < tracks->count && tracks->items[at].process != NONE;) {
        size_t end = track_list_rank_end(tracks, at), timelines = 0;
        struct rank_row row = measure_timeline(activity, &tracks->items[at]);
        for (; at < end; at++) {
            struct rank_row other = measure_timeline(activity, &tracks->items[at]);
            row = represents_better(&other, &row) ? other : row;
            timelines += tracks->items[at].timeline;
        }
        row.timelines = timelines;
        if (row.process < stats->process_capacity) {
            row.sent = stats->processes[row.process].sent;
            row.received = stats->processes[row.process].received;
        }
        if (!counter_tasks[row.process])
            list.rows[list.count++] = row;
    }
    free(counter_tasks);
    qsort_r(list.rows, list.count, sizeof *list.rows, compare_rows, (void *)stats->defs);
    return list;
}

struct short_text rank_name(const struct process *process)
{
    return process->application
               ? short_printf("app%" PRIu32 ".rank%" PRIu64, process->application + 1, process->rank)
               : short_printf("rank%" PRIu64, process->rank);
}
