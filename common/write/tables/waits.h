/* The table of the waits that --analyse finds. */
#ifndef TOPAJE_TABLES_WAITS_H
#define TOPAJE_TABLES_WAITS_H

#include "common/write/tables/name_cells.h"

#define WAITS_HEADER "container,rank,kind,call,start,end,duration,direct,cause,cause_call,cause_site"

/* Starts a row for a state of the type TYPE_IS_WAITS, and returns where its fixed cells end. */
char *put_wait(struct sheet *sheet, struct name_cells *names, const struct event *enter, int64_t end);

#endif
