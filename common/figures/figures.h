/* The one set of figures that the summary, the JSON and the page show. Times are nanoseconds. */
#ifndef TOPAJE_FIGURES_H
#define TOPAJE_FIGURES_H

#include "common/figures/balance.h"
#include "common/figures/collective_list.h"
#include "common/figures/pairs.h"
#include "common/figures/profile.h"

/* What every writer of figures asks of the readers. */
#define FIGURES_NEEDS NEED_COLLECTIVES

/* What marks the JSON report. The version rises when a member goes, or changes its meaning. */
#define REPORT_FORMAT "topaje report"
#define REPORT_VERSION 1

struct figures_plan {
    bool plain_names; /* Else they are raw. */
    bool pairs;       /* The exact matrix is wanted. */
    size_t listed_states;
};

struct figures {
    struct writing *writing;
    struct figures_plan plan;
    struct plain_names *plain; /* NULL for raw names. */
    struct stats *stats;
    struct activity activity;
    struct pairs *pairs; /* Or NULL. */

    /* Set by figures_finish(). */
    int64_t start, end;
    struct track_list tracks;
    struct profile profile;
    struct rank_list ranks;
    struct balance balance;
    struct collective_list collectives;
};

/* These are for a writer's open(), preview(), write() and close(). The second and third can be
 * those very functions. */
struct figures *figures_open(struct writing *writing, struct figures_plan plan);
void figures_preview(void *writer, const struct event *events, size_t count);
void figures_add(void *writer, const struct event *events, size_t count);
void figures_finish(struct figures *figures);
void figures_close(struct figures *figures);

/* Plain or raw, as the plan has it. */
const char *figures_container_name(const struct figures *figures, uint32_t container);
const char *figures_value_name(const struct figures *figures, uint32_t value);
const char *figures_type_name(const struct figures *figures, uint32_t type);

#endif
