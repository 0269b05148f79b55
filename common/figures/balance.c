#include "common/figures/balance.h"

struct thread_time {
    const char *name; /* NULL if it has no states. */
    int64_t first, last, in_mpi;
};

/* Measures the timeline at `*at` with its side tracks, and moves past them. Several of these may show the
 * same MPI calls, so their times do not add up. */
static struct thread_time measure_thread(const struct stats *stats, const struct track_list *list, size_t *at,
                                         size_t end)
{
    struct thread_time thread = {NULL, INT64_MAX, INT64_MIN, 0};
    const char *name = list->members[*at].name;
    do {
        uint32_t track = list->members[*at].track;
        const struct track_totals *totals = track < stats->track_capacity ? &stats->tracks[track] : NULL;
        if (totals && totals->used && totals->processor == ON_CPU)
            thread =
                (struct thread_time){name, MIN(thread.first, totals->first), MAX(thread.last, totals->last),
                                     MAX(thread.in_mpi, totals->mpi_time)};
    } while (++*at < end && !list->members[*at].timeline);
    return thread;
}

static void add_rank(struct balance_row *row, const char *name, int64_t time)
{
    if (!row->least_name || time < row->least) {
        row->least = time;
        row->least_name = name;
    }
    if (!row->most_name || time > row->most) {
        row->most = time;
        row->most_name = name;
    }
    row->sum += (uint64_t)time;
}

static void finish_row(struct balance_row *row, size_t ranks)
{
    row->mean = (int64_t)((row->sum + ranks / 2) / ranks);
    if (row->sum)
        row->excess = (uint64_t)(((__uint128_t)row->most * ranks * 1000 + row->sum / 2) / row->sum) - 1000;
}

struct balance balance_of(const struct stats *stats, const struct track_list *list)
{
    struct balance balance = {.rows = {{.what = "outside MPI"}, {.what = "in MPI"}}};
    for (size_t at = 0; at < list->count;) {
        struct thread_time chosen = {0};
        for (size_t end = track_list_rank_end(list, at); at < end;) {
            struct thread_time thread = measure_thread(stats, list, &at, end);
            if (thread.name && (!chosen.name || thread.in_mpi > chosen.in_mpi))
                chosen = thread;
        }
        if (!chosen.name)
            continue;
        add_rank(&balance.rows[0], chosen.name, chosen.last - chosen.first - chosen.in_mpi);
        add_rank(&balance.rows[1], chosen.name, chosen.in_mpi);
        balance.ranks++;
    }
    if (balance.ranks < 2)
        return balance;
    balance.count = balance.rows[1].sum ? 2 : 1;
    for (size_t i = 0; i < balance.count; i++)
        finish_row(&balance.rows[i], balance.ranks);
    return balance;
}
