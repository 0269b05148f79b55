/* Collective operations: the k-th collective calls of a communicator's members are one instance. */
#ifndef TOPAJE_INSTANCES_H
#define TOPAJE_INSTANCES_H

#include "common/analyse/calls.h"
#include "common/base/map.h"

struct member {
    int64_t enter, begin, end;
    int64_t ideal;     /* Its call's `work_before`, and once that is settled its ideal enter. */
    uint64_t position; /* Of its call. */
    struct thread *thread;
    bool root, sends, receives, settled;
};

enum instance_state {
    INSTANCE_OPEN,
    INSTANCE_WHOLE,
    INSTANCE_BROKEN, /* Nothing can be said of it. */
};

struct instance {
    enum instance_state state;
    struct traits traits;
    /* Once whole, in the order of their enters if any leaves before all have entered. */
    struct member *members;
    size_t count, capacity, settled;

    /* Once whole. `thread` is NULL where there is none. */
    struct member awaited; /* The member whose begin the others wait for. */
    struct member leader;  /* The one that the critical path goes to. */
    bool held;             /* No member ends before the leader begins. */

    size_t entered;       /* For the ideal run: how many members have entered so far, */
    int64_t latest_ideal; /* and when the last of them did there. */

    struct key series;
    struct instance *next; /* The next open one of the series. */
    struct world *world;   /* If its members are taken to be all ranks; */
    size_t size;           /* else how many there are. */
    bool mixed;            /* Its members' calls differ. */
};

/* Why the collectives of one kind cannot be analysed; NULL if they can. */
struct gaps {
    const char *members, *root;
    bool assumed; /* Some took their members to be all ranks. */
};

/* Starts zeroed, apart from the first three fields. */
struct instances {
    const struct defs *defs;
    struct calls *calls;
    struct time_window window;

    struct map open; /* By series, its first open instance; by series and process, the last that it joined. */
    struct map worlds; /* By application; and the processes that have called MPI. */
    struct arena arena;
    bool finalized;     /* All ranks have called Finalize, so the run was not cut short. */
    bool split, differ; /* Reasons why the members of a collective may not be all ranks. */
    struct gaps in_window[WAIT_KINDS + 1], anywhere[WAIT_KINDS + 1]; /* By the `wait` of their traits. */
};

/* Before any call: counts the processes of each application. */
void instances_start(struct instances *instances);
/* Tells that the process calls MPI. */
void instances_add_rank(struct instances *instances, uint32_t process);
/* Whether any process of its application has called MPI. */
bool instances_in_mpi_application(struct instances *instances, uint32_t process);
/* Takes the call that was added last, which is a collective. */
void instances_join(struct instances *instances, const struct call_notes *notes);
/* Stops waiting for the other members, so that the instance is no longer open. */
void instances_force(struct instances *instances, struct instance *instance, bool ended);
/* For each member, once its call is settled. */
void instances_release(struct instance *instance);
/* After the last call is settled: completes the gaps. */
void instances_finish(struct instances *instances, bool ranks_missing);
void instances_free(struct instances *instances);

#endif
