/* An output that passes its bytes on to another, drops them, or holds them back for a while. */
#ifndef TOPAJE_RELAY_H
#define TOPAJE_RELAY_H

#include "common/io/output.h"

struct relay {
    struct output output;
    struct output *target; /* NULL drops the bytes. Flush before it changes. */
    /* Optional: whether the target may be written to now. With `wait`, it waits until then. */
    bool (*has_turn)(struct relay *relay, bool wait);
    char *bytes;
};

void relay_open(struct relay *relay, struct output *target);
/* Passes on all that it holds. */
void relay_flush(struct relay *relay);
void relay_free(struct relay *relay);

#endif
