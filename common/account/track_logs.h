/*
 * Records what each track of states does, as the events pass. The tracks of one timeline do not come in step,
 * and which threads count is known only at the end, so the account is made from these logs afterwards.
 */
#ifndef TOPAJE_TRACK_LOGS_H
#define TOPAJE_TRACK_LOGS_H

#include "common/base/journal.h"
#include "common/model/defs.h"
#include "common/model/open_states.h"

/* Kernels and copies may overlap on one stream, and then all of them count, not just the innermost. */
enum gpu_work {
    GPU_COMPUTES = 1,
    GPU_COMMUNICATES = 2,
    GPU_COPIES = 4,
    GPU_STARTS_WORK = 8, /* At the time of the entry, even if that work has no length. */
};

/* What a track or a timeline is doing. */
struct doing {
    uint32_t state;    /* The value of the state that gives the role, or NONE. */
    uint32_t function; /* That of the innermost state that is work and no shell, or NONE. */
    uint8_t role;
    uint8_t construct; /* That of `state`. */
    bool in_call : 1;  /* Of MPI. The role is then MPI, or the tracer's. */
    bool in_parallel : 1;
    uint8_t gpu_work; /* Of a GPU's stream: the bits of enum gpu_work. */
};

#define DOING_NOTHING ((struct doing){NONE, NONE, ROLE_NONE, CONSTRUCT_NONE, false, false, 0})

/* An entry of a log: the track does this from `time` on. */
struct __attribute__((packed)) log_entry {
    int64_t time;
    struct doing doing;
};

struct track_log {
    struct journal entries;
    struct log_entry *latest; /* NULL if there is no entry. */
    int64_t first, last;      /* The start of its first state, and the end of its last. */
    /* The depths, from 1, of the outermost open states of these kinds; or 0. */
    size_t call_depth, tracer_depth, parallel_depth;
    uint64_t calls;
    int64_t asleep, at_meetings, in_joins; /* The time that it waits. Meetings are barriers and locks. */
    int64_t last_join;                     /* When that ends, if it has one. */
    bool known, ignored, on_gpu;
    bool initializes, has_parallel;
    bool runs_collectives; /* A thread does so for its process, outside MPI. */
    bool has_roles;        /* Some state of it has a role. */
    bool shares_work;      /* It has a parallel region, a task, a barrier or a join. */
};

/* Starts zeroed, apart from `defs` and the `diagnostics` of the file's spill. */
struct track_logs {
    const struct defs *defs;
    struct journal_file file;
    struct open_states open;
    struct track_log *states; /* By track. */
    size_t state_capacity;
    /* By track: the one-sided transfers that a GPU's stream issues. They are in the order of their ends, and
     * may overlap. */
    struct track_log *copies;
    size_t copy_capacity;
    int64_t *releases; /* By process: when a thread last left a state with CONSTRUCT_CRITICAL. */
    size_t release_capacity;
};

void track_logs_take(struct track_logs *logs, const struct event *events, size_t count);
/* Each returns NULL if the track has nothing of the kind. */
struct track_log *track_logs_states(const struct track_logs *logs, uint32_t track);
struct track_log *track_logs_copies(const struct track_logs *logs, uint32_t track);
void track_logs_free(struct track_logs *logs);

#endif
