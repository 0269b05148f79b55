/*
 * Where the time of every thread, worker and GPU goes, as --analyse finds it; docs/account.md has the
 * definitions. Times are nanoseconds. All figures are of the window, and of all ranks and states, whatever
 * else is selected. Texts may hold names from the trace, which each writer escapes for itself.
 */
#ifndef TOPAJE_ACCOUNT_H
#define TOPAJE_ACCOUNT_H

#include "common/model/analysis.h"

/* A thread that counts, or a GPU with all its streams. */
struct timeline_account {
    const char *name; /* Of its container, or of that of its first stream. */
    uint32_t process; /* Or NONE. */
    bool gpu;
    int64_t times[ROLES]; /* They add up to the run time. */
};

/* Why a thread does not count. */
enum omission {
    OMITTED_EMPTY,
    OMITTED_PASSIVE,
    OMITTED_NO_WORKER,
    OMISSIONS,
};

/* POP's model has the first three, and TALP's the last. */
enum efficiency_level {
    LEVEL_ALL_THREADS,
    LEVEL_MPI,
    LEVEL_THREADS_ALONE,
    LEVEL_DEVICE,
    EFFICIENCY_LEVELS,
};

/* The factors of an efficiency are those of enum efficiency_kind, and these. */
enum {
    EFFICIENCY_ORCHESTRATION = EFFICIENCY_KINDS,
    EFFICIENCY_OFFLOAD,
    EFFICIENCY_FACTORS,
};

struct efficiencies {
    const char *absent; /* If not NULL, all its factors are, for this reason. */
    struct efficiency factors[EFFICIENCY_FACTORS];
};

/* Whether a level has that factor at all. */
bool level_has_factor(enum efficiency_level level, size_t factor);
struct figure_name factor_name(size_t factor);

/* All the GPUs of one process together, from the start of their first work to the end of their last. */
struct gpu_account {
    int64_t compute;
    int64_t communication, copy; /* What no compute kernel hides, and what no kernel hides. */
    int64_t idle;
    int64_t hidden_communication;
};

enum loss_kind {
    LOSS_SERIAL,     /* Threads idle while the main thread runs alone. */
    LOSS_IMBALANCE,  /* They wait for the last of them, at a barrier or a join. */
    LOSS_LOCK,       /* They wait to get a lock. */
    LOSS_STARVATION, /* Workers have nothing to run. */
    LOSS_RUNTIME,    /* The runtime of the threads or of the tasks takes the time. */
    LOSS_IO,
    LOSS_GPU_IDLE,
    LOSS_COPY,      /* A GPU or a worker moves data, and computes nothing meanwhile. */
    LOSS_GPU_CALLS, /* The host is in the library of a GPU that the trace does not show. */
    LOSS_KINDS,
};

/* A finding about threads, workers or GPUs. */
struct loss {
    const char *text;
    const char *options; /* They cut out the worst instance. */
    enum loss_kind kind;
    uint32_t state;    /* The value of the state in which the time is lost, or NONE. */
    uint32_t function; /* The value of the function that is most to blame, or NONE. */
    size_t ranks;      /* In how many it occurs. */
    uint64_t count;
    __int128_t time; /* Summed over the timelines that lose it. */
    struct loss_instance {
        int64_t from, to; /* Before --rebase. */
        __int128_t time;
        uint32_t process; /* Or NONE. */
    } worst;
};

extern const char *const loss_keys[LOSS_KINDS], *const level_keys[EFFICIENCY_LEVELS];
/* The words follow a number of threads. */
extern const struct figure_name omission_names[OMISSIONS];

struct account {
    const char *absent;    /* If not NULL, no timeline counts, for this reason. */
    const char *no_losses; /* NULL, or why no findings are looked for. */
    const char *caveat;    /* NULL, or a sentence that says what the roles cannot tell in this trace. */
    int64_t run_time;

    struct timeline_account *timelines; /* By rank, and in each rank the threads come first. */
    size_t thread_count, gpu_count;
    size_t omitted[OMISSIONS];

    struct efficiencies levels[EFFICIENCY_LEVELS];
    int64_t disturbed; /* The part of the run that the efficiencies leave out because of the tracer, or 0. */

    struct gpu_account *gpus; /* By process; NULL if no GPU of a process does anything. */

    struct loss losses[MAX_FINDINGS]; /* By their time, longest first. */
    size_t loss_count;
};

/* Whether the tracer was in burst mode at some time, so that MPI calls are missing. For the end of a pass. */
bool trace_omits_calls(const struct defs *defs);

/* The sum of a role over the threads, or over the GPUs. */
__int128_t account_total(const struct account *account, enum time_role role, bool on_gpus);

/* For an account that has no losses. */
const char *why_no_losses(const struct account *account);

struct any_finding {
    const struct finding *wait; /* One of these two is NULL. */
    const struct loss *loss;
    int64_t from, to;      /* Of its worst instance, before --rebase. */
    uint32_t processes[2]; /* Those that it is about; they may be the same, or NONE. */
};

/* Puts the findings about waits and the losses in one order, by their time. Returns how many there are. */
size_t merge_findings(struct any_finding merged[MAX_FINDINGS], const struct analysis *analysis,
                      const struct account *account);

#endif
