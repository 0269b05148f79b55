/* A baseline that --format json has saved. */
#ifndef TOPAJE_SAVED_REPORT_H
#define TOPAJE_SAVED_REPORT_H

#include "common/baseline/pair_list.h"
#include "common/io/files.h"
#include "common/model/run_totals.h"

/* By its name or its first bytes. */
bool looks_like_json(struct files *files, const char *path);
/* Refuses the run if the file is no whole report of a version that is known. Reports damage if the report is
 * of a damaged trace. `pairs` is NULL if they are not wanted. */
void read_saved_report(struct files *files, const char *path, struct run_totals *run,
                       struct pair_list *pairs);

#endif
