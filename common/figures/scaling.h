/* How the run time and the efficiencies change with the number of ranks. */
#ifndef TOPAJE_SCALING_H
#define TOPAJE_SCALING_H

#include "common/model/run_totals.h"

struct scaling_column {
    const struct run_totals *run; /* Its name is NULL for this run. */
    const char *time_unknown;     /* Why its time is not known, or NULL. */
    double speedup;               /* Over the first column whose time is known; NAN if its own is not. */
    double efficiency;            /* The speed-up over the ratio of the ranks; NAN too without ranks. */
};

struct scaling {
    struct scaling_column *columns; /* By the number of ranks, then as they were given, with this run last. */
    size_t count;
};

/* Has no columns unless there are several baselines. Borrows the totals; the caller frees `columns`. */
struct scaling scaling_of(const struct run_totals *baselines, const struct run_totals *current);

#endif
