/* Makes the two sides of each message out of what the pairing tells. */
#ifndef TOPAJE_MESSAGES_H
#define TOPAJE_MESSAGES_H

#include "common/analyse/sides.h"

/* Starts zeroed, apart from the first two fields. */
struct messages {
    struct sides *sides;
    size_t limit; /* Of unpaired sides, and of open requests. */

    struct map unpaired, requests; /* Each holds a reference to its sides. */
    uint32_t halves;               /* The number of the last one; see struct paired. */
    uint64_t paired;
};

/* Takes an event with FLAG_NOTICE. */
void messages_take(struct messages *messages, const struct event *notice);
/* At the trace's end, what is open stays so. */
void messages_finish(struct messages *messages);
void messages_free(struct messages *messages);

#endif
