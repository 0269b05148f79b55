/*
 * An index on disk: a title, records, and a list of them. Each record is a snapshot, packed as a gzip member,
 * whose checksum tells of any damage. Snapshots are raw memory, so only the build that wrote them reads them.
 */
#ifndef TOPAJE_INDEX_FILE_H
#define TOPAJE_INDEX_FILE_H

#include "common/base/snapshot.h"
#include "common/io/files.h"
#include "common/io/output.h"

enum index_record {
    RECORD_TRACE,       /* What the index is of. */
    RECORD_SURVEY,      /* What is known when a conversion starts. */
    RECORD_LATE,        /* Some of a stream's late events, in order. */
    RECORD_CHECKPOINT,  /* The state between two batches. */
    RECORD_DEFINITIONS, /* What is known when it has ended. */
};

struct index_entry {
    uint32_t record, stream;
    int64_t time;    /* Of a checkpoint: none before it is later. Of late events: the key of the last. */
    uint64_t events; /* Before a checkpoint. */
    uint64_t offset, packed_size, size;
};

/* Starts zeroed, apart from `output`. */
struct index_writer {
    struct output *output;
    uint64_t size;
    struct index_entry *entries;
    size_t count, capacity;
};

/* Empties the snapshot, and returns the bytes that it takes in the file. */
size_t index_write(struct index_writer *writer, struct index_entry entry, struct snapshot *snapshot);
/* Writes the list, and releases the writer. */
void index_write_end(struct index_writer *writer);

struct index_file {
    int descriptor;
    struct index_entry *entries; /* In the order in which they were written. */
    size_t count;
};

/* Checks all of it. Returns NULL with the fault in plain words. Several threads may then read it. */
struct index_file *index_open(const char *path, const char **fault);
/* Whether the file is an index, be it damaged or of another version. */
bool index_has_title(const char *path);
/* The first entry of that kind, or NULL. */
const struct index_entry *index_find(const struct index_file *file, enum index_record record);
/* Makes the snapshot ready to load that record. The caller frees its bytes. */
MUST_USE bool index_read(const struct index_file *file, const struct index_entry *entry,
                         struct snapshot *snapshot);
void index_close(struct index_file *file);

#endif
