/* Makes the members of collective operations out of calls, and of the records inside them. */
#ifndef TOPAJE_ANALYSE_MEMBERS_H
#define TOPAJE_ANALYSE_MEMBERS_H

#include "common/analyse/instances.h"

/* Starts zeroed, apart from `instances`. */
struct members {
    struct instances *instances;

    struct member_notes *notes; /* For each thread. */
    size_t note_capacity;
    struct map requests; /* The non-blocking ones that have yet to finish. It holds a reference to each. */
    /* For each name of a call that needs a record, those that were the last to enter when they did: one queue
     * for the even turns, and one for the odd. It holds them. */
    struct call_queue *latest;
    size_t latest_capacity;
};

/* Takes an EVENT_COLLECTIVE, or its BEGIN or DONE. */
void members_take_record(struct members *members, const struct event *event);
/* These take the GROUP_CALLS as they begin, and every call as it ends. */
void members_begin_call(struct members *members, struct call *call);
void members_end_call(struct members *members, struct call *call);
/*
 * Takes each of the GROUP_CALLS as it is settled. If the trace does not tell who else is a member, but the
 * call ends soon after another rank has entered one of the same name, it has waited for that. Returns that
 * call, or NULL.
 */
const struct call *members_awaited_without_record(struct members *members, const struct call *call);
/* At the trace's end, what is open stays so. */
void members_finish(struct members *members);
/* It drops its references to calls, and may be called again. */
void members_free(struct members *members);

#endif
