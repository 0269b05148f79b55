/* The process groups of all files, as the communicators of the run. */
#ifndef TOPAJE_CHROME_GROUPS_H
#define TOPAJE_CHROME_GROUPS_H

#include "chrome2paje/run.h"

/* Gives each group of each file its size and its communicator. The files must have their processes. */
void define_process_groups(struct chrome_run *run);

#endif
