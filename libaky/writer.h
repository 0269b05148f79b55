/* The thread that does all the work on files. It has a table of descriptors of its own, so the program can
 * neither close its descriptors, nor be given their numbers, nor run short because of them. */
#ifndef LIBAKY_WRITER_H
#define LIBAKY_WRITER_H

#include <stdbool.h>

/* Each traced thread calls these when it starts and ends. The writer runs while there is such a thread,
 * and does the periodic job every tracer.save_ms. */
void writer_hold(void (*periodic_job)(void));
void writer_release(void);

/* Runs a job on the writer, or here if there is none, and waits for it. Jobs never overlap. They must be
 * safe in a signal handler, and then so is this. Returns false, having done nothing, in a child process. */
bool writer_run(void (*job)(void *), void *argument);

#endif
