/*
 * How a run reads its trace. All of it is decided here, before the first event is converted, from the
 * settings, the format, the writers and the index. Nothing else asks what kind of run this is.
 */
#ifndef TOPAJE_PLAN_H
#define TOPAJE_PLAN_H

#include "common/run/checkpoint.h"

struct plan {
    /* These follow from the job alone. */
    unsigned needs;             /* What the reader is asked for; see enum need. */
    const struct ranges *ranks; /* The streams of other ranks are not read. NULL if all are. */
    bool needs_span;            /* A percentage or a shard: the trace's end must be known first. */
    bool finds_window;          /* A first reading looks for the states that --during names. */
    bool may_use_index;
    bool pairs_links;
    bool analyses;          /* A wait in the window may be for anything, so the whole trace is read. */
    bool analyses_tracks;   /* Some writer shows the analysis over time, and not only its totals. */
    bool reads_to_end;      /* A gate must see how the run ended, also after the window. */
    bool looks_past_window; /* Some writer draws the links that leave the window. */

    /* These also depend on the trace and its index. */
    bool selects;         /* Some events may be left out before the writers. */
    bool from_checkpoint; /* The index takes the place of the survey, and the pass starts at a checkpoint. */
    bool resumes_writers; /* The writers too can start at a checkpoint, as if they had written all before it.
                           */
    unsigned spans_at_once; /* 1 unless spans between checkpoints are converted side by side. */
};

/* Gives the first group of fields, which are needed to open the trace. */
struct plan plan_for_job(const struct job *job);
/* Sets the others, once the trace is open. `index` is NULL unless there is one that was made for this trace.
 */
void plan_for_trace(struct plan *plan, const struct job *job, const struct reading *reading,
                    const struct indexed_trace *index);

#endif
