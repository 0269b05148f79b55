/* Finds the files of a run, and parses them side by side. */
#ifndef TOPAJE_CHROME_LOAD_H
#define TOPAJE_CHROME_LOAD_H

#include "chrome2paje/run.h"

/* Leaves in the run those files that hold events, in the natural order of their paths. */
void load_files(struct chrome_run *run);
void rank_file_free(struct rank_file *file);

#endif
