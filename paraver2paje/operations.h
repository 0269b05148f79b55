/* EVENT_COLLECTIVE, put together from an MPI call and the arguments that Extrae writes at the same time. */
#ifndef TOPAJE_PARAVER_OPERATIONS_H
#define TOPAJE_PARAVER_OPERATIONS_H

#include "paraver2paje/objects.h"
#include "paraver2paje/types.h"

/* Starts zeroed. */
struct operations {
    struct map lone_sides; /* Of inter-communicators, by application and leaders: the id and the group. */
    struct map aliases;    /* By application and the id of a second side: that of the first. */

    /* What one timeline has said at one time, in the batch that is being filled. */
    struct collective_call {
        struct event event;
        uint32_t timeline;
        bool begun, has_call, has_comm;
        size_t seen; /* The events of the batch that are known to have its time. */
        size_t
            place; /* Of the event in the batch, plus 1; 0 until the call and its communicator are known. */
    } call;
};

/* These take what follows the "c" or the "i" of a communicator's line. They pass over a malformed one. */
void operations_declare(struct defs *defs, const struct objects *objects, const char *text);
void operations_declare_inter(struct operations *operations, struct defs *defs, const char *text);
/* Takes a pair whose type is `of_collectives`, after that pair's own event. */
void operations_take(struct operations *operations, struct types *types, uint32_t timeline, int64_t time,
                     struct event_type *type, uint64_t value, struct events *out);
/* Whether the next line may still add to the last call, so that the batch should not end here. */
bool operations_pending(const struct operations *operations, const struct defs *defs,
                        const struct events *out);

#endif
