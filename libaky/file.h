/* One thread's trace file. Its caller serializes the calls, which are safe in a signal handler.
 * A failure stops the tracer, and leaves the file ending on a whole record. */
#ifndef LIBAKY_FILE_H
#define LIBAKY_FILE_H

#include "libaky/tracer.h"

struct file {
    uint32_t thread;
    uint64_t start_time;
    int fd;           /* -1 while closed. */
    uint64_t size;    /* Without a STOP record; 0 until the file exists. */
    enum stage stage; /* With flags, what its name and header now say. */
    uint32_t flags;
};

/* Creates the file if need be, brings its name and header up to date, and adds whole records. */
void file_append(struct file *file, const char *records, size_t size);

/* Ends the file with a STOP record, which the next records will overwrite. */
void file_mark_complete(struct file *file, uint64_t time);

/* Frees the descriptor; file_append takes one again. */
void file_close(struct file *file);

#endif
