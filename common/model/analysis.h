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
    WAIT_POLLING,
    WAIT_OTHER_COLLECTIVE,
    WAIT_NONBLOCKING,
    WAIT_LARGE_SEND,
    WAIT_KINDS,
    WAIT_UNEXPLAINED =
        WAIT_KINDS, /* Only a finding has this kind: it is time in MPI that no wait explains. */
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

extern const struct figure_name wait_names[WAIT_KINDS + 1], efficiency_names[EFFICIENCY_KINDS];

/* The kind of the waits in a blocking collective. */
enum wait_kind wait_kind_of(enum operation operation);

/* Times by the name of a state or function, longest first. */
struct named_times {
    struct named_time {
        const char *name; /* NULL for outside any state. */
        uint32_t site;    /* NO_SITE, except in `by_site`. */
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
    struct named_times by_site;     /* The call and its site, of those whose sites are known. */
};

/* The time in the MPI calls of the ranks' main threads that no wait explains. */
struct unexplained {
    __int128_t time;
    __int128_t *by_rank;
    struct named_times by_call;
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

/* The longest wait of a finding. Its times are before --rebase: take writing->rebased from them to compare
 * with events. */
struct worst_instance {
    int64_t from, to;       /* Of the call, or of the whole polling loop. */
    int64_t wait_from;      /* The wait itself begins here, */
    int64_t time;           /* and lasts so long. */
    uint32_t waiter, cause; /* Processes. The cause may be NONE. */
    uint32_t caller;        /* A value, or NONE. */
    int64_t passed;         /* The part of `time` that the cause has only passed on. */
};

/* The waits that begin with one rank, for one reason. The kind, the calls and the sites are those of most of
 * them. */
struct finding {
    const char *text;    /* "rank 3 makes 15 ranks wait 41.2 s in MPI_Allreduce; it spends ..." */
    const char *options; /* "--from 1.5 --to 1.75 --ranks 0,3", which cut out the worst instance. */
    enum wait_kind kind;
    uint32_t
        cause; /* A process: that with the largest share, if there are several. NONE for WAIT_UNEXPLAINED. */
    uint32_t call, site; /* A value, and a site or NO_SITE. */
    uint32_t cause_call,
        cause_site; /* The same of the call that the worst one waits for. That value may be NONE. */
    uint32_t
        function; /* The value of the state in which the cause spends longer than those that wait, or NONE. */
    size_t causing_ranks, waiting_ranks;
    uint64_t count;    /* Of the calls that wait for the cause itself. */
    __int128_t direct; /* Their time. */
    __int128_t time;   /* That and the waits that they cause in turn. */
    struct worst_instance worst;
};

enum {
    MAX_FINDINGS = 5
};

struct analysis {
    const char *absent; /* If not NULL, all figures are, for this reason. */

    /* The processes that call MPI, or without MPI all that have a timeline, in the order of their ranks. Each
     * array by rank or by cause follows it. */
    uint32_t *processes;
    size_t rank_count;
    bool calls_mpi; /* If not, only the communication kernels of GPUs are analysed. */

    struct finding findings[MAX_FINDINGS]; /* By their time, longest first. */
    size_t finding_count;
    struct waits waits[WAIT_KINDS];
    /* By rank: the waits that begin with it. They are for itself, or for ranks that it has held up. */
    __int128_t *caused_directly, *caused_indirectly;
    struct unexplained unexplained;
    struct efficiency serialisation; /* The account of time has the other efficiencies. */
    struct critical_path path;

    __int128_t *useful; /* By rank. */
    int64_t run_time;
    bool clocks_fixed;         /* The run has --fix-clocks. */
    uint64_t clock_violations; /* Messages and collective calls that end before what they need begins. */
};

#endif
