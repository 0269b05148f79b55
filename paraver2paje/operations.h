/* EVENT_COLLECTIVE, put together from an MPI call and the arguments that Extrae writes at the same time. */
#ifndef TOPAJE_PARAVER_OPERATIONS_H
#define TOPAJE_PARAVER_OPERATIONS_H

#include "paraver2paje/types.h"

/* Starts zeroed. */
struct operations {
    struct map sizes; /* Of the communicators, by application and id. */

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

/* Takes what follows the "c" of a communicator's line. False if it is malformed. */
bool operations_declare(struct operations *operations, const char *text);
/* Takes a pair whose type is `of_collectives`, after that pair's own event. */
void operations_take(struct operations *operations, struct types *types, uint32_t timeline, int64_t time,
                     struct event_type *type, uint64_t value, struct events *out);
/* Whether the next line may still add to the last call, so that the batch should not end here. */
bool operations_pending(const struct operations *operations, const struct defs *defs,
                        const struct events *out);

#endif
