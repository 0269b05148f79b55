/* For each sender and receiver, the few quickest messages. They bound the clocks as all of them do. */
#ifndef TOPAJE_CLOCK_PAIRS_H
#define TOPAJE_CLOCK_PAIRS_H

#include "common/base/map.h"

struct message {
    int64_t start, duration; /* Each end by its own clock. */
};

/* Whether the receiver has waited for a message, or for another of the same call. */
enum awaited {
    AWAITED_UNKNOWN,
    AWAITED_PERHAPS, /* Its call is long, but may have been busy with the data. */
    AWAITED_SURELY
};

struct clock_pair {
    uint32_t from, to, count, capacity;
    enum awaited awaited; /* The most that is known of any message. */
    struct message *messages;
};

/* Starts zeroed, apart from `limit`. */
struct clock_pairs {
    size_t limit;    /* If not 0: past so many pairs, a new one is kept only if one of its clocks has few. */
    bool incomplete; /* Some pair was not kept. */

    struct clock_pair *items;
    size_t count, capacity;
    struct map index;
    struct partners {
        uint32_t receivers, senders;
    } * partners; /* Of each clock. */
    size_t partner_capacity;
};

void clock_pairs_add(struct clock_pairs *pairs, uint32_t from, uint32_t to, struct message message,
                     enum awaited awaited);
const struct clock_pair *clock_pairs_find(const struct clock_pairs *pairs, uint32_t from, uint32_t to);
void clock_pairs_free(struct clock_pairs *pairs);

#endif
