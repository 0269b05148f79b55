/* The processes, tracks and communicators of a run whose files are all parsed. */
#ifndef TOPAJE_CHROME_RANKS_H
#define TOPAJE_CHROME_RANKS_H

#include "chrome2paje/run.h"

/* Puts the files in the order of their ranks, and adds a stream for each. */
void define_ranks(struct chrome_run *run);

#endif
