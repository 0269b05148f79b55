/* Turns the links of messages and of one-sided transfers into the points of their ends. */
#ifndef TOPAJE_OTF2_MESSAGES_H
#define TOPAJE_OTF2_MESSAGES_H

#include "common/model/writer.h"
#include "common/write/otf2/records.h"

/* Starts zeroed, apart from the first two fields. */
struct out_messages {
    struct record_sources *sources;
    const struct writing *writing;
    uint64_t count;

    struct map channels; /* For each, its first lane. */
    struct lane *lanes;
    size_t lane_count, lane_capacity;
    uint64_t crossed;
};

void out_messages_add(struct out_messages *messages, const struct event *link,
                      const struct envelope *envelope);
void out_messages_add_transfer(struct out_messages *messages, const struct event *link);
void out_messages_close(struct out_messages *messages);

#endif
