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
    __uint128_t received;  /* The bytes of a collective. */
    __uint128_t inclusive; /* Of a state. */
    bool unknown;          /* The trace does not give the amount. */
    bool mpi;              /* The state is an MPI call. */
    bool bookkeeping;      /* See struct type. */
};

/* Of a call path: see call_paths.h. */
struct path_total {
    const char *name; /* Of its innermost frame. */
    uint32_t parent;  /* An earlier path, or NONE. */
    __uint128_t inclusive, exclusive;
};

struct path_totals {
    struct path_total *items;
    size_t count, capacity;
    bool known; /* Reports of earlier releases have no paths. */
};

/* Of a kind of wait or a role, summed over the timelines. Only --analyse knows them. */
struct analysed_time {
    __int128_t time;
    bool known, lower_bound;
};

/* Starts zeroed. */
struct run_totals {
    const char *name;        /* Of a baseline: its path, as typed. */
    struct run_totals *next; /* The baseline that was given after this one, or NULL. */
    const char *selection;   /* The options that chose what it covers. */
    int64_t time;
    /* Why `time` is not the time that the run took, such as "the trace is empty"; or NULL. No gate passes
     * then. */
    const char *time_unknown;
    bool in_unit_of_trace; /* Its times wait for run_totals_set_unit(), since an old report took that unit for
                              a second. */
    enum endings endings;
    uint64_t ranks;
    struct total_list {
        struct total *items;
        size_t count, capacity;
    } lists[TOTAL_KINDS];
    /* Each has its kind's text for a name, and a count. The notes are the harmless ones. */
    struct total_list flaws, notes;
    struct path_totals paths;
    bool has_efficiency[EFFICIENCY_KINDS];
    double efficiencies[EFFICIENCY_KINDS];
    struct analysed_time waits[WAIT_KINDS], roles[ROLES];
    struct arena arena;
};

/* Appends a zeroed total, which is valid until the next is added. */
struct total *total_list_add(struct total_list *list);
/* The same for a path, which starts as an outermost one. */
struct path_total *path_totals_add(struct path_totals *list);
/* A copy that lives as long as the totals. */
const char *run_totals_text(struct run_totals *run, const char *text);
/* Sets `time_unknown`, unless there is a reason already. */
void run_totals_doubt_time(struct run_totals *run, const char *format, ...) PRINTF_LIKE(2);
/* If the totals do not know their unit of time, gives them this one, as in struct defs. */
void run_totals_set_unit(struct run_totals *run, int64_t time_unit);
void run_totals_free(struct run_totals *run);

#endif
