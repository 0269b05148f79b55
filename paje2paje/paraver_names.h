/* The Paje of a Paraver trace has lost Extrae's numbers, so what its states mean is told by their labels. */
#ifndef TOPAJE_PAJE_PARAVER_NAMES_H
#define TOPAJE_PAJE_PARAVER_NAMES_H

#include "common/model/defs.h"

/* For when all types and values are defined. It changes nothing in a trace of another origin. */
void paraver_names_restore_meanings(struct defs *defs);

#endif
