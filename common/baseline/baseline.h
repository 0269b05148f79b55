/* --baseline and --fail-above: reading the other run, and judging this one by it. */
#ifndef TOPAJE_BASELINE_H
#define TOPAJE_BASELINE_H

#include "common/model/registry.h"
#include "common/model/run_totals.h"
#include "common/run/job.h"

/* Starts zeroed. */
struct baseline {
    struct run_totals totals;
    bool timed;
    int64_t time; /* Of this run, once it is timed. */
};

/* Reads the baseline that the job's settings name, and lends it to the job. A trace is read as the job's own
 * will be, but gets the options of the job's format only if it is in that format. Any trouble refuses the
 * job. */
void baseline_load(struct baseline *baseline, struct job *job, const struct registry *registry);
/* One more output for the job, which writes nothing and times the run. */
struct job_output baseline_timer(struct baseline *baseline);
/* After the job: whether --fail-above fails it. */
bool baseline_exceeded(const struct baseline *baseline, const struct settings *settings);
/* A line about the two run times, for the caller to free. The run must be timed. */
char *baseline_verdict(const struct baseline *baseline, const struct settings *settings);
void baseline_free(struct baseline *baseline);

#endif
