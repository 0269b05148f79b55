/* The insides of the pairing stage, shared by its files. */
#ifndef TOPAJE_PAIRING_H
#define TOPAJE_PAIRING_H

#include "common/pair/collectives.h"
#include "common/pair/pair.h"

enum status {
    STATUS_READY,
    STATUS_PENDING, /* A send or a posting whose request is open. */
    STATUS_VOID,    /* Nothing is left to do for it. */
    STATUS_POSTED,  /* A posting; `other` is where its receive is held. */
    STATUS_MATCHED, /* A receive that has become its link, which waits for its turn to keep links in order. */
};

struct held {
    struct event event;
    uint64_t other;
    union {
        struct request_step request;
        struct envelope envelope; /* Once it is a link. */
    };
    enum status status;
    uint32_t process, number;
};

struct pair {
    struct stage stage;
    struct stage_context *context;
    const struct defs *defs;
    struct pair_plan plan;
    struct links links;
    struct channels channels;
    struct collectives collectives;

    struct held *ring;
    size_t capacity;
    uint64_t head, tail; /* Positions only grow, from 1. */
    struct map requests;
    uint64_t abandoned, late;
    uint64_t void_postings;         /* Those that never completed. */
    bool any_posted, any_completed; /* Of the receives that have requests. */
    int64_t *last_calls; /* For envelopes: by timeline, one more than the time at which its latest MPI call
                            began. */
    size_t last_call_capacity;
    struct request_step request; /* Of the half whose turn it is. */
    struct event posting;        /* The last link with FLAG_POSTING. */
    uint32_t halves, number; /* For notices: the last number given, and that of the half whose turn it is. */
};

static inline struct held *held_at(const struct pair *pair, uint64_t position)
{
    return &pair->ring[position & (pair->capacity - 1)];
}

void pair_snapshot(struct stage *stage, struct snapshot *snapshot);

#endif
