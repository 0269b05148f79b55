/* What is compared of two runs. Times are nanoseconds. */
#ifndef TOPAJE_RUN_TOTALS_H
#define TOPAJE_RUN_TOTALS_H

#include "common/model/analysis.h"

enum total_kind {
    TOTALS_OF_STATES,
    TOTALS_OF_MESSAGES,
    TOTALS_OF_COLLECTIVES,
    TOTAL_KINDS,
};

/* Of a state, a kind of link or a collective operation. Names are raw. */
struct total {
    const char *type, *name; /* A collective's type is empty. */
    __uint128_t count;
    __uint128_t amount;    /* A state's exclusive time, or the bytes sent. */
    __uint128_t inclusive; /* Of a state. */
    bool unknown;          /* The trace does not give the amount. */
    bool bookkeeping;      /* See struct type. */
};

/* Starts zeroed. */
struct run_totals {
    const char *name;      /* Of a baseline: its path, as typed. */
    const char *selection; /* The options that chose what it covers. */
    int64_t time;
    uint64_t ranks;
    struct total_list {
        struct total *items;
        size_t count, capacity;
    } lists[TOTAL_KINDS];
    bool has_efficiency[EFFICIENCY_KINDS];
    double efficiencies[EFFICIENCY_KINDS];
    struct arena arena;
};

/* Appends a zeroed total, which is valid until the next is added. */
struct total *run_totals_add(struct run_totals *run, enum total_kind kind);
/* A copy that lives as long as the totals. */
const char *run_totals_text(struct run_totals *run, const char *text);
void run_totals_free(struct run_totals *run);

#endif
