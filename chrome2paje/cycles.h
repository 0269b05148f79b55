/* A schedule that repeats makes PyTorch's profiler write several files for each rank, one after another. */
#ifndef TOPAJE_CHROME_CYCLES_H
#define TOPAJE_CHROME_CYCLES_H

#include "chrome2paje/run.h"

/* Sets `later_cycle` in each file whose recording starts after the end of its process's first. */
void mark_later_cycles(struct chrome_run *run);

#endif
