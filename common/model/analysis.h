/*
 * What --analyse finds; docs/analysis.md has the definitions. Times are nanoseconds. All figures are of the
 * window, and of all ranks and states, whatever else is selected.
 *
 * Where a figure has an `absent` that is not NULL, the trace cannot support it: that text says why, and the
 * other fields are zero. Texts may hold names from the trace, which each writer escapes for itself.
 */
#ifndef TOPAJE_ANALYSIS_H
#define TOPAJE_ANALYSIS_H

#include "common/model/defs.h"

enum wait_kind {
    WAIT_LATE_SENDER,
    WAIT_LATE_RECEIVER,
    WAIT_BARRIER,
    WAIT_ALL_TO_ALL,
    WAIT_LATE_BROADCAST,
    WAIT_EARLY_REDUCE,
    WAIT_FINALIZE,
    WAIT_KINDS,
};

enum efficiency_kind {
    EFFICIENCY_PARALLEL,
    EFFICIENCY_LOAD_BALANCE,
    EFFICIENCY_COMMUNICATION,
    EFFICIENCY_SERIALISATION,
    EFFICIENCY_TRANSFER,
    EFFICIENCY_KINDS,
};

/* A figure's name in JSON, such as "late_sender", and for people, such as "late sender". */
struct figure_name {
    const char *key, *words;
};

extern const struct figure_name wait_names[WAIT_KINDS], efficiency_names[EFFICIENCY_KINDS];

/* Times by the name of a state, longest first. */
struct named_times {
    struct named_time {
        uint32_t value; /* NONE for outside any state. */
        __int128_t time;
    } * items;
    size_t count;
};

struct waits {
    const char *absent;
    const char *lower_bound; /* NULL, or why the true figure may be larger. */
    __int128_t time;
    uint64_t count;                 /* Of the calls that waited. */
    __int128_t *by_rank, *by_cause; /* Who waited, and for whom. */
    struct named_times by_call;     /* The MPI call that waited. */
    struct named_times by_caller;   /* The function that made that call. */
};

struct efficiency {
    const char *absent;
    double value; /* A fraction of 1. */
};

struct critical_path {
    const char *absent;
    __int128_t time;
    __int128_t *by_rank;
    struct named_times by_state; /* The MPI call, or else the innermost state. */
};

/* The waits of one kind, in calls of one name, that one rank causes. */
struct finding {
    const char *text;    /* "rank 3 makes 15 ranks wait 41.2 s in MPI_Allreduce; it spends ..." */
    const char *options; /* "--from 1.5 --to 1.75 --ranks 0,3", which cut out the worst instance. */
    enum wait_kind kind;
    uint32_t cause;    /* A process. */
    uint32_t call;     /* A value. */
    uint32_t function; /* The value of the state in which the cause spends longer than the mean, or NONE. */
    size_t waiting_ranks;
    uint64_t count;
    __int128_t time;
    struct {
        int64_t from, to; /* Before --rebase: take writing->rebased from them to compare with events. */
        int64_t time;     /* The wait itself. */
        uint32_t waiter;  /* A process. */
        uint32_t caller;  /* A value, or NONE. */
    } worst;
};

enum {
    MAX_FINDINGS = 5
};

struct analysis {
    const char *absent; /* If not NULL, all figures are, for this reason. */

    /* The processes that call MPI, in the order of their ranks. Each array by rank or by cause follows it. */
    uint32_t *processes;
    size_t rank_count;

    struct finding findings[MAX_FINDINGS]; /* By their time, longest first. */
    size_t finding_count;
    struct waits waits[WAIT_KINDS];
    struct efficiency efficiencies[EFFICIENCY_KINDS];
    struct critical_path path;

    __int128_t *useful; /* By rank. */
    int64_t run_time;
    uint64_t clock_violations; /* Messages and collective calls that end before what they need begins. */
};

#endif
