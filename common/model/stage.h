/* What a stage has to provide. It takes a batch and hands on what is ready; run/ puts the stages in a row. */
#ifndef TOPAJE_STAGE_H
#define TOPAJE_STAGE_H

#include "common/model/account.h"
#include "common/model/settings.h"

/* What the stages of one pass share. They all run on one thread. */
struct stage_context {
    struct defs *defs;
    const struct settings *settings;
    struct diagnostics *diagnostics;

    /* Set before EVENT_END is sent: up to when all records were read. INT64_MAX if the trace was read whole,
     * and -1 if the run has failed. What is left open or unpaired after that time is no flaw of the trace. */
    int64_t read_until;

    /* Set as the stages finish. */
    int64_t *track_ends; /* For each track, the time of its timeline's last record, or -1. */
    size_t track_count;
    int64_t end;                     /* The latest time of anything. */
    const struct analysis *analysis; /* NULL without --analyse. */
    const struct account *account;   /* The same. */
};

struct stage {
    /* May change the batch, but not keep it. */
    void (*take)(struct stage *stage, struct events *batch);
    /* Optional: hands on what is left. The stages before it have finished. */
    void (*finish)(struct stage *stage);
    /* Optional: whether it has yet to hand on something that happens by that time. */
    bool (*holds)(const struct stage *stage, int64_t time);
    /* Optional: whether it has met an effect within that span whose cause is still to come. */
    bool (*misses)(struct stage *stage, int64_t from, int64_t to);
    /* For a stage that an index starts in the middle: saves all its state, or loads it into a new stage. */
    void (*snapshot)(struct stage *stage, struct snapshot *snapshot);
    /* Optional: releases the stage. */
    void (*close)(struct stage *stage);
    struct stage *next;
};

/* Leaves the batch empty. */
static inline void stage_hand_on(struct stage *stage, struct events *batch)
{
    if (batch->count)
        stage->next->take(stage->next, batch);
    batch->count = 0;
}

/* A track lasts as long as its timeline, or else as long as the trace. Known once the stages finish. */
static inline int64_t stage_track_end(const struct stage_context *context, uint32_t track)
{
    bool known = track < context->track_count && context->track_ends[track] >= 0;
    return known ? context->track_ends[track] : context->end;
}

#endif
