/* One run of a tool, as the command line has described it. */
#ifndef TOPAJE_JOB_H
#define TOPAJE_JOB_H

#include "common/io/output.h"
#include "common/model/hostfile.h"
#include "common/order/source.h"

struct job {
    const struct format *format;
    const void *options;
    const struct settings *settings;
    const char *const *inputs;
    size_t input_count;
    struct files *files; /* All that goes wrong ends up in its diagnostics. */
    struct hostfile hostfile;
    const char *comment;
    struct progress progress;
    void (*note)(void *user, const char *text); /* Tells what was done; gets progress.user. */
};

/* Converts, or only checks if `output` is NULL. Returns whether the input held anything. */
bool job_run(const struct job *job, struct output *output);

/* For job_run(): fills the correction, and returns false if the trace needs none. `defs` gets the ids. */
bool job_fix_clocks(const struct job *job, struct defs *defs, struct correction *correction);

#endif
