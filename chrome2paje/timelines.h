/* Which threads of a file are GPU streams, which is its main one, and what they are called. */
#ifndef TOPAJE_CHROME_TIMELINES_H
#define TOPAJE_CHROME_TIMELINES_H

#include "chrome2paje/run.h"

/* Gives each lane of the file its track. The file must have its process. */
void give_lanes_tracks(struct chrome_run *run, struct rank_file *file);

#endif
