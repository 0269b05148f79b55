/* Tells the threads that work for the program from those that only listen. It looks at the whole trace. */
#ifndef TOPAJE_PASSIVE_THREADS_H
#define TOPAJE_PASSIVE_THREADS_H

#include "common/account/timelines.h"

/* Drops the threads that do not count, and returns how many were real ones. Sets the others'
 * `role_of_shells`. */
size_t passive_threads_drop(struct timelines *timelines, struct journal_file *file);

#endif
