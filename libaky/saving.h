/* Saves the buffers of all threads. Each function waits for the writer to do so. */
#ifndef LIBAKY_SAVING_H
#define LIBAKY_SAVING_H

#include "libaky/tracer.h"

/* Saves all, under the names and with the headers of a new identity. */
void saving_publish(const struct identity *identity);

/* Moves all the trace files in the folder out of the way of `run`. */
void saving_clear_folder(uint64_t run);

/* Writes out what every thread has recorded so far. Safe in a signal handler, as is all that follows. */
void saving_now(void);

/* Saves all because the process may be about to end. `.part` files get the name of their rank. `complete`
 * ends the files with a STOP record, which later records replace. */
void saving_at_end(bool complete);

/* A launcher may kill all ranks outright when one ends early. Waits, once, for them to save. */
void saving_wait_for_other_ranks(void);

#endif
