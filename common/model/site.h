/* Places in the source: those of regions, and how one is told to people. */
#ifndef TOPAJE_SITE_H
#define TOPAJE_SITE_H

#include "common/model/defs.h"

/* Says where the region of that value begins. If regions of one name begin in several places, none is known.
 * A line of 0 says nothing, since tracers then give a library or a paradigm as the file. */
void site_place_region(struct defs *defs, uint32_t value, const char *file, uint32_t line);

/* The same for a name such as "solve [{solver.c} {120,1}]", which TAU gives its timers. Others say nothing.
 */
void site_place_timer(struct defs *defs, uint32_t value);

/* The site of a call, or else that of the region around it, which is a value or NONE. */
uint32_t site_of_call_in(const struct defs *defs, const struct event *enter, uint32_t enclosing);

/*
 * Returns "solve (solver.c:120)", or as much of that as is known, for the caller to free. For a region it is
 * "solve (from solver.c:120)". The file is named without its folders. Returns NULL if neither the function
 * nor the file is known.
 */
char *site_text(const struct defs *defs, uint32_t site);

#endif
