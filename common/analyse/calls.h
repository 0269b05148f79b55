/*
 * A call is an outermost MPI call, or a communication kernel (roles.h). Any call may need other ranks: it
 * starts or finishes its rank's parts in messages and collective operations, and to finish a part it may have
 * to wait until another rank has started its own.
 */
#ifndef TOPAJE_CALLS_H
#define TOPAJE_CALLS_H

#include "common/model/defs.h"

/* Sets of the kinds of call, with a bit for each. */
enum {
    BLOCKING_SENDS = 1 << CALL_SEND | 1 << CALL_LOCAL_SEND | 1 << CALL_EXCHANGE,
    BLOCKING_RECEIVES = 1 << CALL_RECEIVE | 1 << CALL_EXCHANGE,
    SEND_STARTERS = BLOCKING_SENDS | 1 << CALL_START_SEND | 1 << CALL_START_EITHER,
    RECEIVE_STARTERS =
        1 << CALL_START_RECEIVE | 1 << CALL_START_EITHER, /* Another call finishes the receive. */
    COMPLETERS = 1 << CALL_WAIT | 1 << CALL_TEST,
    RECEIVE_FINISHERS = BLOCKING_RECEIVES | COMPLETERS,
    WAITERS_FOR_RECEIVER = 1 << CALL_SEND | COMPLETERS,
    POLLS = 1 << CALL_TEST | 1 << CALL_TEST_PROBE,
    PROBES = 1 << CALL_PROBE | 1 << CALL_TEST_PROBE,
    SPLITS = 1 << CALL_SPLIT | 1 << CALL_CONNECT, /* After one, not every communicator has all ranks. */
    GROUP_CALLS = SPLITS | 1 << CALL_DUPLICATE | 1 << CALL_WINDOW | 1 << CALL_COLLECTIVE | 1 << CALL_FINALIZE,
    ALL_CALLS = (1 << CALL_KINDS) - 1,
};

/* Which call it is, and where the program makes it. */
struct call_place {
    uint32_t value, site;
    uint32_t caller; /* The state around it, or NONE. */
};

/* How much a thread has waited up to some moment. */
struct tally {
    int64_t time;
    uint64_t count;
};

enum call_state {
    CALL_IS_OPEN,
    CALL_HAS_ENDED,
    CALL_IS_QUEUED,
    CALL_IS_SETTLED,  /* Its waits have been found. */
    CALL_IS_STAND_IN, /* It stands for a call that was settled and forgotten before its message was known. */
};

struct call {
    int64_t enter, leave;
    int64_t since; /* For the last call of a polling loop, when the first entered; else its own enter. */
    /* The same if long pauses do not end a loop, provided that it has many of them; else as `since`. */
    int64_t slowly_since;
    /* When it enters in the ideal run, in which calls take no time but to wait. Until it is settled, this
     * lacks its thread's `ideal_delay`. A stand-in has an upper bound here. */
    int64_t ideal_enter;
    int64_t unexplained;    /* Its time inside the window, less what it is known to have waited. */
    int64_t previous_leave; /* If it needs a record: that of its thread's last call of this name. */
    struct tally before;    /* That of its thread as it enters, once it is settled. */
    struct thread *thread;
    struct part *finished; /* The parts that it finishes; the last comes first until it is settled. */
    struct call *probe;    /* For a receive, the probe that has found its message; or NULL. */
    struct call_place place;
    uint32_t references;
    struct mpi_call mpi;
    uint8_t state;
    bool odd_turn; /* If it needs a record: its thread has now made an odd number of calls of this name. */
    bool has_part, sends, receives, is_kernel;
};

/* The two steps of a part. One call takes both if it blocks. */
enum step {
    STEP_START,
    STEP_FINISH,
    STEPS,
};

enum part_kind {
    PART_SEND, /* These two are the first field of a struct side. */
    PART_RECEIVE,
    PART_MEMBER, /* This is the first field of a struct participant. */
};

/* One rank's part in a message or in a collective operation. */
struct part {
    struct call *calls[STEPS]; /* The part holds a reference to each. One that is not known is NULL. */
    struct part *next;         /* The next part that the same call finishes. */
    enum part_kind kind;
};

static inline bool call_is(const struct call *call, unsigned kinds)
{
    return kinds >> call->mpi.kind & 1;
}

static inline struct call *call_hold(struct call *call)
{
    call->references++;
    return call;
}

/* A part that the call finishes must stay until the call is settled. */
static inline void call_take_step(struct call *call, struct part *part, enum step step)
{
    part->calls[step] = call_hold(call);
    call->has_part = true;
    if (step == STEP_FINISH) {
        part->next = call->finished;
        call->finished = part;
    }
}

/* Calls in the order of some time of theirs. Starts zeroed. */
struct call_queue {
    struct queued_call {
        int64_t time;
        struct call *call;
    } * items;
    size_t first, end, capacity;
};

void call_queue_add(struct call_queue *queue, struct call *call, int64_t time);
/* Returns the index of the first call whose time is not before that one, or `end`. */
size_t call_queue_search(const struct call_queue *queue, int64_t time);

static inline void call_queue_remove_first(struct call_queue *queue)
{
    if (++queue->first == queue->end)
        queue->first = queue->end = 0;
}

#endif
