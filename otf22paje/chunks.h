/*
 * The framing of OTF2's files, checked before the library decodes them. The library takes no notice of a
 * short read and believes the counts inside a record, so on a damaged file it loops for ever, decodes stale
 * memory or crashes. It is only ever asked for records that were found whole here.
 */
#ifndef TOPAJE_OTF2_CHUNKS_H
#define TOPAJE_OTF2_CHUNKS_H

#include <sys/types.h>

#include "common/base/diagnostics.h"

enum {
    MARK_END_OF_FILE = 2
};

enum chunk_content {
    CHUNK_EVENTS,
    CHUNK_GLOBAL_DEFINITIONS,
    CHUNK_LOCAL_DEFINITIONS,
};

/* A file is a row of chunks of one size, the last one short. */
struct chunk_file {
    const char *path;
    enum chunk_content content;
    uint64_t size;
    size_t chunk_size;
    uint8_t *buffer; /* Of chunk_size bytes, borrowed. */
    struct diagnostics *diagnostics;
};

struct chunk {
    uint64_t first;   /* The number of its first event, counted from 1 over the file. */
    uint64_t records; /* The whole ones, up to any damage. */
    bool damaged;     /* Which has been reported. */
    bool last;        /* It has the end mark, or nothing follows it. */
};

/* What the headers of an event file tell. */
struct chunk_index {
    bool sound;   /* They number the events with no gap, so that the library can seek by them. */
    bool flushes; /* Some chunk starts with a BufferFlush. */
};

struct chunk chunk_check(const struct chunk_file *file, uint64_t number);
/* How many definitions can be read from the start of the file. */
uint64_t chunk_count_definitions(const struct chunk_file *file);
struct chunk_index chunk_read_index(const struct chunk_file *file);

/* Reads up to `size` bytes of a file, and never waits for a pipe. Returns how many, or -1 with errno set. */
ssize_t chunk_load(const char *path, uint64_t offset, uint8_t *into, size_t size);
/* Whether two bytes are the start of a chunk. The second is then its byte order. */
bool chunk_starts(const uint8_t *bytes);
uint64_t chunk_number(const uint8_t *bytes, size_t size, uint8_t order);

#endif
