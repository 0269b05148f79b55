/* An event definition file: what each record id means. */
#ifndef TOPAJE_EDF_H
#define TOPAJE_EDF_H

#include "common/model/reader.h"

enum role {
    ROLE_UNDEFINED,
    ROLE_STATE, /* target: a value. */
    ROLE_SEND,
    ROLE_RECEIVE,
    ROLE_COUNTER, /* target: a type. */
    ROLE_INSTANT, /* target: a type. A kind of event that TAU itself does not write. */
    ROLE_HOST,    /* target: a node. */
    ROLE_BOOKKEEPING,
    ROLE_CLOSE,
    ROLE_FLUSH_ENTER,
    ROLE_FLUSH_EXIT,
    ROLE_CONTINUATION,
    ROLE_COPY_SEND, /* One end of a copy is three records: one of these, then the halves of its key. */
    ROLE_COPY_RECEIVE,
    ROLE_COPY_UNDIRECTED,
    ROLE_COPY_KEY,
    ROLE_COPY_LAST_KEY,
};

enum trait {
    TRAIT_FLUSH = 1,       /* May fall inside a counter's triple. */
    TRAIT_DEVICE = 2,      /* A state that runs on a GPU. */
    TRAIT_MONOTONIC = 4,   /* A counter that may be written as single records. */
    TRAIT_COPY_SIZE = 8,   /* A counter that tells the size of a copy. */
    TRAIT_RECIPROCAL = 16, /* A copy between devices. */
    TRAIT_SECOND_CHOICE = 32,
    TRAIT_COPY = 64, /* A state that is a copy: the call on the host, or the work on the GPU. */
};

struct meaning {
    uint32_t target;
    uint8_t role, traits;
};

enum {
    FIRST_RESERVED_ID = 60000,
    RESERVED_IDS = 16
};

struct edf {
    char *path;
    struct meaning *table; /* Ids below `dense`, then the reserved ones. */
    uint64_t dense;
    struct definition {
        int64_t id;
        uint32_t line;
        struct meaning meaning;
    } * others; /* Sorted. */
    size_t other_count;
    uint32_t host; /* The last that it names, or NONE. */
    bool has_copy_states;
};

/* Returns NULL, having reported why, if it cannot be read. */
struct edf *edf_read(struct reading *reading, const char *path);
struct meaning edf_other(const struct edf *edf, int64_t id);
void edf_free(struct edf *edf);

static inline struct meaning edf_meaning(const struct edf *edf, int64_t id)
{
    uint64_t reserved = (uint64_t)id - FIRST_RESERVED_ID;
    uint64_t index = (uint64_t)id < edf->dense ? (uint64_t)id : edf->dense + reserved;
    return LIKELY(((uint64_t)id < edf->dense) | (reserved < RESERVED_IDS)) ? edf->table[index]
                                                                           : edf_other(edf, id);
}

#endif
