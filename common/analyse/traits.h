/* What an MPI call does, as far as its name tells. */
#ifndef TOPAJE_TRAITS_H
#define TOPAJE_TRAITS_H

#include "common/model/analysis.h"

enum trait {
    IS_MPI = 1,
    POSTS_SEND = 2,
    POSTS_RECEIVE = 4, /* And leaves it to another call to complete it. */
    COMPLETES_RECEIVE = 8,
    BLOCKING_SEND = 16,
    BLOCKING_RECEIVE = 32,
    WAITS_FOR_RECEIVER = 64,
    NEVER_WAITS = 128,
    SPLITS = 256, /* It makes a communicator whose members may not be those of the world. */
    INITIALIZES = 512,
    IS_COLLECTIVE = 1024, /* A blocking one, or Finalize. */
};

struct traits {
    uint16_t flags;
    uint8_t operation; /* Of a collective: see collective.h. */
    uint8_t wait;      /* Of a collective: its enum wait_kind, or WAIT_KINDS if it has no waits. */
};

/* Narrows the name of an MPI call to the like of MPI_Send, and returns that length. */
size_t call_name(const struct value *value, const char **name);
struct traits traits_of(const struct value *value);

#endif
