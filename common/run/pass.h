/* One reading of the inputs: reader, source, merge, repair and pairing. A run may take several. */
#ifndef TOPAJE_PASS_H
#define TOPAJE_PASS_H

#include "common/repair/repair.h"
#include "common/run/job.h"

/* Takes repaired events, and may change them. Returns false to stop the pass. */
typedef bool pass_consumer(void *user, struct events *batch);

/* Starts zeroed. */
struct pass {
    const struct job *job;
    struct reading reading;
    struct source source; /* The caller sets what it wants of this between opening and starting. */
    struct repair *repair;
    struct diagnostics diagnostics; /* Of the stages after the merge. */
    struct events out;
    int64_t end; /* Once run: the latest time that was seen. */
};

/* Opens the reader; false if nothing can be read. Definitions that `defs` has keep their ids. */
bool pass_open(struct pass *pass, const struct job *job, struct defs *defs);
/* Runs what source_start() has prepared, no further than is needed for all up to `until`. */
void pass_run(struct pass *pass, bool links, int64_t until, pass_consumer *consume, void *user);
/* Closes the reader, and moves the stages' flaws to the job's diagnostics. */
void pass_end(struct pass *pass);
void pass_free(struct pass *pass);

#endif
