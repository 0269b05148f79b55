/* One thread's trace file. Only the writer's jobs may call these (writer.h).
 * A failure stops the tracer, and leaves the file ending on a whole record. */
#ifndef LIBAKY_FILE_H
#define LIBAKY_FILE_H

#include "libaky/tracer.h"

struct file {
    uint32_t thread;
    uint64_t start_time;
    int fd;                   /* -1 while closed. */
    uint32_t header_size;     /* 0 until the file exists. */
    uint64_t size;            /* Without a STOP record. */
    struct identity identity; /* With flags, what its name and header say. */
    uint32_t flags;
};

/* Creates the file if need be, brings its name and header up to date, and adds whole records. */
void file_append(struct file *file, const char *records, size_t size);

/* Replaces a word that was appended `position` bytes after the first. */
void file_overwrite(struct file *file, uint64_t position, uint32_t word);

/* Ends the file with a STOP record, which the next records will overwrite, and closes it. */
void file_mark_complete(struct file *file, uint64_t time);

#endif
