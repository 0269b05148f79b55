/* A schedule that repeats makes PyTorch's profiler write several files for each rank, one after another. */
#ifndef TOPAJE_CHROME_CYCLES_H
#define TOPAJE_CHROME_CYCLES_H

#include "chrome2paje/run.h"

/* Returns how many files have a recording that starts after the end of their process's first. */
size_t count_later_cycles(const struct chrome_run *run);

#endif
