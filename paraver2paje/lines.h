/* The lines of a .prv file, as lists of numbers. */
#ifndef TOPAJE_PARAVER_LINES_H
#define TOPAJE_PARAVER_LINES_H

#include "common/io/input.h"
#include "paraver2paje/numbers.h"

/* The fields that all records begin with. */
enum {
    FIELD_KIND,
    FIELD_CPU,
    FIELD_OBJECT, /* Application, task and thread. */
    FIELD_TIME = FIELD_OBJECT + 3,
    COMMON_FIELDS,
};

/* A line; or a piece of a long one, and then the common fields are repeated before the next of the others. */
struct record {
    const uint64_t *fields; /* 16 may be loaded, whatever the count. */
    uint32_t count;
    bool unusual; /* No plain line: struct lines tells more of it. */
};

/* After a plain line, `rest`, `earlier` and `malformed` are zero. */
struct unusual_line {
    const char *text; /* All of it. One that does not start with a digit and a colon has no fields. */
    const char *rest; /* What is left for later pieces, or NULL. */
    size_t earlier;   /* Fields of earlier pieces, beside the common ones. */
    bool malformed;   /* What follows the fields is no number. */
    bool negative[NUMBERS_ROOM];
};

struct lines {
    struct input *input; /* Its `at` and `line` are those of the start of the block. */
    enum vectors vectors;

    size_t next;
    const struct numbers *block; /* `scanned`, or one that was prepared. */
    struct numbers scanned;
    struct unusual_line unusual;
    uint64_t unusual_offset;
};

/* The rest of `lines` starts zeroed. */
void lines_open(struct lines *lines, struct input *input);
/* Goes to the next block, and returns its first line or an unusual one. `fields` is NULL at the end. */
struct record lines_refill(struct lines *lines);
/* Goes on from that offset of the file, which is where a line starts, with `line` lines before it. */
void lines_seek(struct lines *lines, uint64_t offset, uint64_t line);
/* Reports that field of the last record's line, counted from 1. */
void lines_damage(const struct lines *lines, size_t field, const char *fault);
void lines_snapshot(struct lines *lines, struct snapshot *snapshot);

/* The number of the last record's line. */
static inline uint64_t lines_number(const struct lines *lines)
{
    return lines->input->line + lines->next;
}

static ALWAYS_INLINE struct record lines_plain(const struct lines *lines, size_t line)
{
    const uint16_t *start = &lines->block->starts[line];
    return (struct record){lines->block->values + start[0], (uint32_t)start[1] - start[0], false};
}

static ALWAYS_INLINE struct record lines_next(struct lines *lines)
{
    return LIKELY(lines->next < lines->block->lines) ? lines_plain(lines, lines->next++)
                                                     : lines_refill(lines);
}

#endif
