#include "common/figures/scaling.h"

#include <math.h>

#include "common/figures/comparison.h"

static void insert_column(struct scaling *scaling, const struct run_totals *run)
{
    scaling->columns = mem_resize(scaling->columns, scaling->count + 1, sizeof *scaling->columns);
    size_t at = scaling->count++;
    for (; at && scaling->columns[at - 1].run->ranks > run->ranks; at--)
        scaling->columns[at] = scaling->columns[at - 1];
    scaling->columns[at] = (struct scaling_column){run, NULL, NAN, NAN};
}

struct scaling scaling_of(const struct run_totals *baselines, const struct run_totals *current)
{
    struct scaling scaling = {0};
    if (!baselines || !baselines->next)
        return scaling;
    for (const struct run_totals *run = baselines; run; run = run->next)
        insert_column(&scaling, run);
    insert_column(&scaling, current);
    const struct run_totals *first = NULL;
    for (struct scaling_column *column = scaling.columns; column < scaling.columns + scaling.count;
         column++) {
        const struct run_totals *run = column->run;
        for (size_t i = 0; i < scaling.count && !column->time_unknown; i++)
            column->time_unknown = why_time_is_unknown(run, scaling.columns[i].run);
        if (column->time_unknown)
            continue;
        first = first ? first : run;
        column->speedup = (double)first->time / (double)run->time;
        if (first->ranks)
            column->efficiency = column->speedup * (double)first->ranks / (double)run->ranks;
    }
    return scaling;
}
