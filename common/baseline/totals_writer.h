/* An output that writes nothing, and gathers what is compared of a run. */
#ifndef TOPAJE_TOTALS_WRITER_H
#define TOPAJE_TOTALS_WRITER_H

#include "common/run/job.h"

/* Starts zeroed. */
struct gathered_run {
    struct run_totals totals;
    bool gathered;    /* False if the job ended before it had anything to write. */
    bool outlasts_to; /* A --to that is no percentage has cut the run, so it took longer than its totals say.
                       */
};

struct job_output gather_totals(struct gathered_run *run);

#endif
