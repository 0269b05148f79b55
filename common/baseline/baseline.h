/* Reads the runs that --baseline names. */
#ifndef TOPAJE_BASELINE_H
#define TOPAJE_BASELINE_H

#include "common/baseline/totals_writer.h"

/*
 * Returns one run for each baseline of the job's settings, and lends their totals to the job and its run. A
 * trace is read as the job's own will be, but gets the options of the job's format only if it is in that
 * format. Any trouble refuses the job.
 */
struct gathered_run *baselines_load(struct job *job, struct gathered_run *run,
                                    const struct registry *registry);
/* Takes NULL. */
void baselines_free(struct gathered_run *baselines, const struct settings *settings);

/* What a message calls a baseline: the words, and its path if there are several. The caller frees it. */
char *baseline_title(const struct settings *settings, const char *words, const char *path);

#endif
