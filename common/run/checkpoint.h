/* What the records of an index hold. */
#ifndef TOPAJE_CHECKPOINT_H
#define TOPAJE_CHECKPOINT_H

#include "common/index/index_file.h"
#include "common/run/pass.h"

enum {
    LATE_PER_RECORD = 4096,
    /* An index is made with these, and serves a run that also needs collectives. */
    INDEXED_NEEDS = NEED_ATTRIBUTES | NEED_SITES,
};

/* RECORD_TRACE. */
struct indexed_trace {
    struct key files;   /* See `seen_digest`. */
    struct key options; /* Of those that change what the reader gives. */
    struct key layout;  /* Of those that change what a writer gathers; zero if no writer is saved. */
    struct key sites;   /* See digest_sites(). */
    int64_t end;        /* See first_reading_find_end(). */
    bool has_checkpoints;
    bool has_halves;  /* --ranks changes the numbering of their links. */
    bool late_states; /* A collective among them would be missing. */
};

/* After source_peek(): fills the first three fields. */
struct indexed_trace describe_trace(const struct job *job);
/* After source_peek(): a digest of the sites that the first batches name. A run keeps those batches, so their
 * sites must be the index's, although the binaries that gave the names are no files of the trace. */
struct key digest_sites(const struct defs *defs);
/* After source_peek(): where the trace's index is, for the caller to free. NULL if it comes from a pipe. */
char *index_path(const struct job *job);

/* Saves or loads a RECORD_LATE. */
void snapshot_late(struct attribute_store *store, struct keyed_event *events, size_t *count,
                   struct snapshot *snapshot);
/* Saves or loads RECORD_DEFINITIONS. */
void snapshot_definitions(struct pass *pass, struct snapshot *snapshot);
/* Saves or loads the part of a RECORD_CHECKPOINT that comes before the writers': streams, flaws and stages.
 */
void snapshot_pass(struct pass *pass, struct events *in_force, struct snapshot *snapshot);

#endif
