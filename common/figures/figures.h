/* The one set of figures that the summary, the JSON and the page show. Times are nanoseconds. */
#ifndef TOPAJE_FIGURES_H
#define TOPAJE_FIGURES_H

#include "common/figures/balance.h"
#include "common/figures/collective_list.h"
#include "common/figures/comparison.h"
#include "common/figures/pairs.h"
#include "common/figures/profile.h"
#include "common/figures/repeats.h"
#include "common/figures/scaling.h"

/* What every writer of figures asks of the readers. */
#define FIGURES_NEEDS (NEED_COLLECTIVES | NEED_SITES)

/* What marks the JSON report. The version rises when a member goes, or changes its meaning. */
#define REPORT_FORMAT "topaje report"
#define REPORT_VERSION 1

/* What that report calls each list of totals, and the members of its rows. */
struct total_keys {
    const char *list, *name, *count, *amount;
};

extern const struct total_keys total_keys[TOTAL_KINDS];
/* What it calls each of enum endings. The first is NULL. */
extern const char *const endings_keys[ENDINGS_ALL + 1];

struct figures_plan {
    struct plain_names *plain; /* Borrowed. NULL for raw names. */
    bool pairs;                /* The exact matrix is wanted. */
    size_t listed_states;
};

struct figures {
    struct writing *writing;
    struct figures_plan plan;
    struct stats *stats;
    struct activity activity;
    bool of_workers; /* The trace is of a task runtime, so its states pass the filter of repeats. */
    struct repeat_filter repeats;
    struct pairs *pairs; /* Or NULL. */

    /* Set by figures_finish(). */
    int64_t start, end;
    struct track_list tracks;
    struct profile profile;
    struct rank_list ranks;
    struct balance balance;
    struct collective_list collectives;
    struct run_totals totals;
    struct comparison *comparison; /* With the first baseline; NULL without one. */
    struct scaling scaling;
};

/* These are for a writer's open(), preview(), write() and close(). The second and third can be
 * those very functions. */
struct figures *figures_open(struct writing *writing, struct figures_plan plan);
void figures_preview(void *writer, const struct event *events, size_t count);
void figures_add(void *writer, const struct event *events, size_t count);
void figures_finish(struct figures *figures);
void figures_close(struct figures *figures);

/* The last step of figures_finish(). The lists of the totals stay empty unless runs are compared. */
void figures_fill_totals(struct figures *figures);

#endif
