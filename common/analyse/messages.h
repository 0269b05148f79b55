/*
 * The calls that each message involves. A message has two sides, and each side two steps: its posting and
 * its completion. A step is named by twice the index of its side, plus 1 for the completion.
 */
#ifndef TOPAJE_MESSAGES_H
#define TOPAJE_MESSAGES_H

#include "common/analyse/calls.h"
#include "common/base/map.h"

enum {
    EAGER_LIMIT = 32768 /* In the ideal run, a send of this many bytes needs its receive to be posted. */
};

enum step_state {
    STEP_UNKNOWN,
    STEP_UNPLACED, /* Its call has yet to end. */
    STEP_QUEUED,
    STEP_SETTLED,
    STEP_TOO_OLD, /* Its call was settled and forgotten before the message was known. */
};

struct step {
    int64_t enter, leave; /* Of its call. */
    int64_t
        ideal; /* Queued: the call's `work_before`. Settled: its ideal enter. Too old: no less than that. */
    struct thread *thread;
    uint32_t next; /* Of the same call. */
    enum step_state state;
};

struct side {
    struct step posting, completion;
    uint32_t partner; /* 0 until it is paired. */
    uint32_t next;    /* Among the free sides, or among whole messages that are alike. */
    uint32_t birth;
    uint8_t references;
    bool receives, large;
    bool alone;  /* It will get no partner. */
    bool forced; /* Its completion was settled before all was known. */
};

/* Starts zeroed, apart from the first three fields. */
struct messages {
    struct threads *threads;
    struct calls *calls;
    size_t limit; /* Of unpaired sides, of open requests, and of steps that are outside any call. */

    struct side *sides; /* Index 0 is not used. */
    size_t used, capacity;
    uint32_t free_list, births, halves;
    struct map unpaired, requests;
    size_t unplaced, unplaced_in_calls;

    uint64_t paired;
    uint64_t late;        /* Paired too late for a call that may have waited for them. */
    uint64_t no_sender;   /* Completed receives whose send's call is not known. */
    uint64_t no_receiver; /* Sends whose completion, or whose receive's posting, is not known. */
};

static inline struct side *messages_side(const struct messages *messages, uint32_t step)
{
    return &messages->sides[step / 2];
}

static inline bool step_is_completion(uint32_t step)
{
    return step % 2;
}

static inline struct step *messages_step(const struct messages *messages, uint32_t step)
{
    struct side *side = messages_side(messages, step);
    return step_is_completion(step) ? &side->completion : &side->posting;
}

/* Takes an event with FLAG_NOTICE. */
void messages_take(struct messages *messages, const struct event *notice);
/* Whether all that the side's completion may have waited for is known. */
bool messages_resolved(const struct messages *messages, const struct side *side);
/* For each step of a call, once that is settled. */
void messages_release(struct messages *messages, uint32_t side);
/* At the trace's end: what is open now stays so. */
void messages_finish(struct messages *messages);
void messages_free(struct messages *messages);

#endif
