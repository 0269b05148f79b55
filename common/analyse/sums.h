/* Adds up the waits, and the time in MPI that they leave unexplained. */
#ifndef TOPAJE_SUMS_H
#define TOPAJE_SUMS_H

#include "common/analyse/suspects.h"

/* Fills the kinds of wait that are not absent, and counts the ranks that wait for each suspect. */
void add_up_waits(struct analyser *analyser, const struct causes *causes, struct suspects *suspects);
/* It must come after that. */
void add_up_unexplained(struct analyser *analyser);
/* Returns the state that makes the call of a wait, or NONE. It reads the thread's history. */
uint32_t caller_of_wait(struct thread *thread, const struct wait *wait);

#endif
