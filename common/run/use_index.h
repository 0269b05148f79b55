/* Starting a pass at a checkpoint. */
#ifndef TOPAJE_USE_INDEX_H
#define TOPAJE_USE_INDEX_H

#include "common/run/checkpoint.h"

struct index_use {
    struct pass *pass;
    struct index_file *file;
    bool borrowed;
    struct indexed_trace trace;
    struct snapshot snapshot;
    struct late_reader *late; /* For each stream. */
    struct events in_force;
};

/* After source_peek(): opens the trace's index. NULL if it has none, or, with a note, if that does not fit.
 */
struct index_use *index_use_open(struct pass *pass);
/* Takes the place of source_survey(). */
void index_load_survey(struct index_use *index);
/* Once the writers are open, and before any checkpoint is loaded. */
void index_load_definitions(struct index_use *index);
/* The last checkpoint before which all is earlier than `time`. */
const struct index_entry *index_checkpoint_before(const struct index_use *index, int64_t time);
/* Takes the pass, which must not be running, to a checkpoint that it has not passed. The states and values
 * that are in force there are handed on, for a window that begins later. */
void index_start_window(struct index_use *index, const struct index_entry *checkpoint);
/* The same for a shard: in place of that, the writers go on as if they had written all before it. */
void index_start_shard(struct index_use *index, const struct index_entry *checkpoint, struct stage *outputs);
void index_use_close(struct index_use *index);

#endif
