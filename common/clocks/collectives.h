/*
 * A member of a collective cannot end before those whose data it needs have begun. That bounds the clocks as
 * a message does, so this turns collectives into messages.
 */
#ifndef TOPAJE_CLOCK_COLLECTIVES_H
#define TOPAJE_CLOCK_COLLECTIVES_H

#include "common/clocks/mover.h"
#include "common/clocks/pairs.h"
#include "common/model/matcher.h"
#include "common/model/open_states.h"

/* Starts zeroed, apart from the first four fields. */
struct collective_messages {
    const struct defs *defs;
    void (*take)(void *user, struct timeline_message message, enum awaited awaited);
    void *user;
    bool
        assumes_all_ranks; /* A call whose communicator is not known is taken to have all ranks as members. */

    bool assumed; /* That was done. */
    bool doubted,
        splits;  /* These speak against it: the ranks' calls differ, and they make other communicators. */
    size_t held; /* The members of the open matches. */
    struct matcher matcher;
    struct open_states states;
    struct open_collective *open; /* For each timeline. */
    size_t open_capacity;
    uint32_t ranks; /* The processes that have threads; 0 until it is needed. */
};

void collective_messages_take(struct collective_messages *messages, const struct event *event);
/* Releases it. Returns false if it has assumed members that may be wrong. */
bool collective_messages_finish(struct collective_messages *messages);

#endif
