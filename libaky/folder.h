/* The folder of the trace, and the names of the files in it. Failures stop the tracer. */
#ifndef LIBAKY_FOLDER_H
#define LIBAKY_FOLDER_H

#include "libaky/tracer.h"

enum {
    FOLDER_PATH_SIZE = PATH_MAX + 128,
};

/* Sets tracer.folder from AKY_DIR, creating it if need be. */
void folder_choose(void);

/* Moves the trace files now in the folder to a subfolder named after the run that replaces them.
 * Several processes of that run may do so at once. Safe in a signal handler, as is the next. */
void folder_set_aside(uint64_t run);

/* The path of a thread's file at that stage. Creates the subfolder of a spawned world. */
void folder_path(char path[FOLDER_PATH_SIZE], enum stage stage, uint32_t thread);

#endif
