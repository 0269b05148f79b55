/* An output that writes nothing, and gathers what is compared of a run. */
#ifndef TOPAJE_TOTALS_WRITER_H
#define TOPAJE_TOTALS_WRITER_H

#include "common/baseline/pair_list.h"
#include "common/run/job.h"

struct gathered_run {
    struct run_totals totals;
    struct pair_list *pairs;      /* NULL without --fail-on-change. */
    struct run_totals *baselines; /* The first that this run is compared with, or NULL. */
    bool gathered;                /* False if the job ended before it had anything to write. */
    bool outlasts_to; /* A --to that is no percentage has cut the run, so it took longer than its totals say.
                       */
};

struct gathered_run gathered_run_open(const struct job *job);
struct job_output gather_totals(struct gathered_run *run);
void gathered_run_free(struct gathered_run *run);

#endif
