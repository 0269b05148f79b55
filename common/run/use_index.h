/* Starting a conversion at a checkpoint. */
#ifndef TOPAJE_USE_INDEX_H
#define TOPAJE_USE_INDEX_H

#include "common/run/checkpoint.h"

struct index_use {
    struct index_file *file;
    bool borrowed;
    struct indexed_trace trace;
    bool writers_fit; /* What the index has of writers holds for this run. */
    struct snapshot snapshot;
    struct late_reader *late; /* For each stream. */
    struct events in_force;
};

/*
 * Takes the place of source_survey(). If the trace has an index that fits, this sets the conversion's
 * `trace_end`; and if the pass can start at its checkpoints, `index`. Returns whether it set the former.
 */
bool survey_with_index(struct conversion *conversion);
/* Once the writers are open, and before any checkpoint is loaded. */
void index_load_definitions(struct conversion *conversion);
/* The last checkpoint before which all is earlier than `time`. */
const struct index_entry *index_checkpoint_before(const struct index_use *index, int64_t time);
/* These take the pass, which must not be running, to a checkpoint that it has not passed. The first is for a
 * window after it, and hands on what is in force. The second is for a shard, and needs `writers_fit`. */
void index_start_window(struct conversion *conversion, const struct index_entry *checkpoint);
void index_start_shard(struct conversion *conversion, const struct index_entry *checkpoint);
void index_use_close(struct index_use *index);

#endif
