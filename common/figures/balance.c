#include "common/figures/balance.h"

static void add_rank(struct balance_row *row, const struct rank_row *rank, int64_t time)
{
    if (!row->least_on || time < row->least) {
        row->least = time;
        row->least_on = rank;
    }
    if (!row->most_on || time > row->most) {
        row->most = time;
        row->most_on = rank;
    }
    row->sum += (uint64_t)time;
}

static void finish_row(struct balance_row *row, size_t ranks)
{
    row->mean = (int64_t)((row->sum + ranks / 2) / ranks);
    if (row->sum)
        row->excess = (uint64_t)(((__uint128_t)row->most * ranks * 1000 + row->sum / 2) / row->sum) - 1000;
}

struct balance balance_of(const struct rank_list *list)
{
    struct balance balance = {.rows = {{.what = "outside MPI"}, {.what = "in MPI"}}};
    for (const struct rank_row *rank = list->rows; rank < list->rows + list->count; rank++) {
        if (!rank->timed)
            continue;
        add_rank(&balance.rows[BALANCE_OUTSIDE_MPI], rank, rank->outside_mpi);
        add_rank(&balance.rows[BALANCE_IN_MPI], rank, rank->in_mpi);
        balance.ranks++;
    }
    if (balance.ranks < 2)
        return balance;
    balance.count = balance.rows[BALANCE_IN_MPI].sum ? 2 : 1;
    for (size_t i = 0; i < balance.count; i++)
        finish_row(&balance.rows[i], balance.ranks);
    return balance;
}
