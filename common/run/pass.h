/* One reading of the inputs, from the reader through a row of stages. A run may take several. */
#ifndef TOPAJE_PASS_H
#define TOPAJE_PASS_H

#include "common/base/feed.h"
#include "common/model/stage.h"
#include "common/order/far_times.h"
#include "common/run/job.h"

/* Starts zeroed. */
struct pass {
    const struct job *job;
    struct reading reading;
    struct source source; /* The caller sets what it wants of this between opening and starting it. */
    struct stage_context context;
    struct diagnostics diagnostics; /* Of the stages. */
    struct stage *first, *last, *last_common;
    struct open_states *open_states; /* As in struct writing. */
    bool abandoned;                  /* Set by the caller or a stage of its own: no more is wanted. */

    /* Set by the caller: the window, and how far reading must go for it. */
    int64_t from, until;

    /* While a thread merges, these four are its own. */
    uint64_t merged; /* Events. */
    int64_t reached; /* The latest time that the merge has come to. */
    bool merged_all;
    struct far_times far_times;

    bool stopped;         /* At `until`. */
    int64_t hidden_until; /* See merge_hides_until(). */
    uint64_t merged_by_until;
    struct merge *merge;
    struct feed *feed;
    struct events batches[FEED_SLOTS];
};

/* Opens the reader; false if nothing can be read. Definitions that `defs` has keep their ids. */
bool pass_open(struct pass *pass, const struct job *job, struct defs *defs, unsigned needs);
/* After source_start(): adds the stages that every pass begins with, which give balanced states and links. */
void pass_add_common_stages(struct pass *pass, bool links);
/* Puts the stage last. The pass closes it. */
void pass_add_stage(struct pass *pass, struct stage *stage);
/* With `threads`, reading may run ahead of the stages. */
void pass_start(struct pass *pass, bool threads);
/* Undoes pass_start(), so that the streams can be loaded. What the merge has at hand is lost. */
void pass_suspend(struct pass *pass);
/* Takes one batch through the stages. False if it is time to finish. */
bool pass_step(struct pass *pass);
/* Finishes the stages, closes the reader, and moves the stages' flaws to the job's diagnostics. */
void pass_finish(struct pass *pass);
/* Starts, steps and finishes. */
void pass_run(struct pass *pass);
void pass_free(struct pass *pass);

#endif
