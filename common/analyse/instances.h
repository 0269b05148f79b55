/* Collective operations. The k-th collective calls of a communicator's members are one instance. */
#ifndef TOPAJE_INSTANCES_H
#define TOPAJE_INSTANCES_H

#include "common/analyse/threads.h"
#include "common/model/analysis.h"
#include "common/model/matcher.h"

/* Each family has series of its own, so that what a trace lacks of one does not spoil the others. */
enum family {
    FAMILY_BLOCKING,
    FAMILY_FINALIZE,
    FAMILY_NONBLOCKING,
    FAMILY_KERNELS,
    FAMILY_OTHERS, /* Exchanges with neighbours, and the calls that make communicators and windows. */
};

/* What one member says of its operation. */
struct description {
    uint64_t comm;
    uint32_t size;      /* Of the communicator; 0 if the trace does not tell. */
    uint32_t signature; /* It is the same for all members, unless they make different calls. */
    uint8_t family;
    uint8_t kind;       /* Of the waits in it. */
    bool may_end_early; /* A member that ends before the last begins says nothing of the clocks. */
};

/* One rank's part in an instance. */
struct participant {
    struct part part;
    struct description description;
    struct instance *instance;        /* NULL until it joins one, which then owns it. */
    struct participant *next_started; /* See members.c. */
    int64_t begin, end;               /* A non-blocking one has no end. */
    uint8_t references;
    bool described, root, sends, receives;
};

enum instance_state {
    INSTANCE_OPEN,
    INSTANCE_WHOLE,
    INSTANCE_BROKEN, /* Nothing can be said of it. */
};

struct instance {
    struct match match;
    enum instance_state state;
    struct description description;
    bool mixed;          /* Its members' calls differ. */
    struct world *world; /* NULL unless its members are taken to be all ranks. */
    uint64_t serial;     /* No other instance has the same. */
    /* Once it is whole, they are in the order of their enters, unless all enter before any ends. */
    struct participant **members;
    size_t count, capacity;
    size_t in_use; /* The members that something refers to. */

    /* These are known once it is whole. Each is NULL where there is none. */
    const struct participant *last, *last_sender, *root; /* The last are those that begin last. */
    bool together;                                       /* No member ends before the last begins. */

    size_t entered;       /* For the ideal run: how many members have entered so far, */
    int64_t latest_ideal; /* and when the last of them did there. */
};

/* Why the collectives of one kind cannot be analysed. Each text is NULL if they can. */
struct gaps {
    const char *members, *root;
    bool assumed; /* Some took their members to be all ranks. */
};

/* Starts zeroed, apart from the first two fields. */
struct instances {
    struct threads *threads;
    size_t limit; /* Of the open ones. */

    struct matcher matcher;
    struct recycler members;
    struct map facts; /* The worlds, the processes that call MPI, and the series that were given up. */
    struct arena arena;
    uint64_t last_serial;
    bool any_joined;    /* Also if that was a group of one, which needs no instance. */
    bool finalized;     /* All ranks have called Finalize, so the run was not cut short. */
    bool split, differ; /* These are reasons why the members of a collective may not be all ranks. */
    struct gaps in_window[WAIT_KINDS], anywhere[WAIT_KINDS];
};

/* Counts the processes of each application, before any call. */
void instances_start(struct instances *instances);
/* Tells that the process calls MPI. */
void instances_add_rank(struct instances *instances, uint32_t process);
/* Whether any process of its application has called MPI. */
bool instances_in_mpi_application(struct instances *instances, uint32_t process);

/* Returns a member that the call starts. The caller has its one reference. */
struct participant *instances_add_member(struct instances *instances, struct call *start);
void instances_release_member(struct instances *instances, struct participant *member);
/* Takes the described members of a process in the order of their starts. */
void instances_join(struct instances *instances, struct participant *member);
/* Stops waiting for the other members, so that the instance is no longer open. */
void instances_force(struct instances *instances, struct instance *instance, bool ended);
/* After the last call is settled, closes those that are still open. */
void instances_close_all(struct instances *instances);
/* Then completes the gaps. */
void instances_judge(struct instances *instances, bool ranks_missing);
void instances_free(struct instances *instances);

#endif
