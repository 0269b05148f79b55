/* Reads the run that --baseline names. */
#ifndef TOPAJE_BASELINE_H
#define TOPAJE_BASELINE_H

#include "common/baseline/totals_writer.h"

/* Reads the baseline that the job's settings name, and lends it to the job. A trace is read as the job's own
 * will be, but gets the options of the job's format only if it is in that format. Any trouble refuses the
 * job. */
void baseline_load(struct gathered_run *baseline, struct job *job, const struct registry *registry);

#endif
