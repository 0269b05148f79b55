/* What changed from the baseline to this run. */
#ifndef TOPAJE_COMPARISON_H
#define TOPAJE_COMPARISON_H

#include "common/figures/text.h"
#include "common/model/run_totals.h"

struct change {
    const char *type, *name;            /* As this run has them, if it does. */
    const struct total *before, *after; /* All zero where a run has none. */
    __int128_t amount;                  /* After less before; 0 if either is unknown. */
};

/* Those waits or roles that are known of both runs, by the size of the change. */
struct time_changes {
    struct time_change {
        struct figure_name name;
        __int128_t before, after;
        bool lower_bound; /* The true time of one run may be larger. */
    } items[(int)WAIT_KINDS + (int)ROLES];
    size_t count;
};

struct comparison {
    const struct run_totals *before, *after;
    /* By the size of the change in the amount, then by that in the count. States about the tracer come last.
     */
    struct change_list {
        struct change *items;
        size_t count;
    } lists[TOTAL_KINDS];
    /* Those that both runs have, by the size of the change. */
    enum efficiency_kind efficiencies[EFFICIENCY_KINDS];
    size_t efficiency_count;
    struct time_changes waits, roles;
    /* Why the time of that run is not known, or NULL. */
    const char *before_unknown, *after_unknown;
    double speedup;            /* NAN if the time of a run is not known. */
    double scaling_efficiency; /* NAN too unless both have ranks, and their numbers differ. */
};

/* Borrows both. */
struct comparison *comparison_open(const struct run_totals *before, const struct run_totals *after);
/* Takes NULL. */
void comparison_close(struct comparison *comparison);

/* Returns NULL if the time of `run` can be compared with that of `other`. */
const char *why_time_is_unknown(const struct run_totals *run, const struct run_totals *other);

/* "+12.5 %", "-3.0 %", or a dash if `before` is 0. */
struct short_text show_change(__uint128_t before, __uint128_t after);

#endif
