/* The folder of the trace, and the names of the files in it. Failures stop the tracer. */
#ifndef LIBAKY_FOLDER_H
#define LIBAKY_FOLDER_H

#include "libaky/tracer.h"

enum {
    FOLDER_PATH_SIZE = PATH_MAX + NAME_MAX + 64,
};

/* Sets tracer.folder from AKY_DIR, creating it if need be. */
void folder_choose(void);

/* Moves the trace files of `rank`, and for rank 0 those of the ranks from `ranks` on, to a subfolder named
 * after `run`. Rank 0 of 1 so moves all. Several processes may do so at once. For the writer's jobs. */
void folder_set_aside(uint64_t run, uint32_t rank, uint32_t ranks);

/* The path of a thread's file. Creates the subfolder of a spawned world. Safe in a signal handler. */
void folder_path(char path[FOLDER_PATH_SIZE], const struct identity *identity, uint32_t thread);

#endif
