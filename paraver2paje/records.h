/* From the records of a .prv file to events. */
#ifndef TOPAJE_PARAVER_RECORDS_H
#define TOPAJE_PARAVER_RECORDS_H

#include "paraver2paje/callers.h"
#include "paraver2paje/extent.h"
#include "paraver2paje/lines.h"
#include "paraver2paje/objects.h"
#include "paraver2paje/operations.h"

enum {
    RECORD_STATE = 1,
    RECORD_EVENTS,
    RECORD_MESSAGE,
    RECORD_OLD_COLLECTIVE,
};

enum {
    STATE_END = COMMON_FIELDS,
    STATE_VALUE,
    STATE_FIELDS,
};

enum {
    MESSAGE_RECEIVER = COMMON_FIELDS + 2, /* After the physical send, and a CPU. */
    MESSAGE_POSTED = MESSAGE_RECEIVER + 3,
    MESSAGE_ARRIVED,
    MESSAGE_SIZE,
    MESSAGE_TAG,
    MESSAGE_FIELDS,
};

enum {
    EVENTS_TO_CALLERS = 64 /* At most so many events lie between a call and its callers. */
};

struct paraver {
    struct reading *reading;
    uint64_t header_bytes, header_lines;
    struct labels labels;
    struct objects objects;
    struct types types;
    struct operations operations;
    struct callers callers;
    struct extent extent;
    struct skim {
        int64_t horizon; /* The latest time so far. */
        int64_t *lasts;  /* For each track that has been seen in use, not 0; for a timeline, its last time
                            plus 1. */
        size_t capacity;
    } skim;
    struct lines lines;
};

bool paraver_read(void *reader, uint32_t stream, struct events *out, size_t want);
bool paraver_skim(void *reader, uint32_t stream, struct events *out, size_t want);
/* Appends the record's events, or reports what is wrong with it. */
void records_take(struct paraver *paraver, struct record record, struct events *out);
/* Reports the first fault of a state, event or message record. Returns how many of its fields can be used. */
size_t record_check(const struct lines *lines, struct record record);

/* Forgets the places of the events that a later line may add to. */
static inline void forget_batch(struct paraver *paraver)
{
    paraver->operations.call.begun = false;
    paraver->callers.awaited = 0;
}

/* A batch goes on for a few lines, if they may add to its last call. */
static inline bool batch_is_done(const struct paraver *paraver, const struct events *out, size_t want)
{
    return (UNLIKELY(out->count >= want) &&
            !(paraver->callers.awaited && out->count < want + EVENTS_TO_CALLERS) &&
            !operations_pending(&paraver->operations, paraver->reading->defs, out));
}

static inline bool record_has_whole_pairs(struct record record)
{
    return record.count > COMMON_FIELDS && record.count % 2 == 0;
}

#endif
