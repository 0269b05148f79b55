/* What the states of StarPU's workers mean. Its traces say this only through their names. */
#ifndef TOPAJE_PAJE_STARPU_H
#define TOPAJE_PAJE_STARPU_H

#include "common/model/defs.h"

/* Gives the type of the workers' states its role, and leaves any other as it is. */
void starpu_mean_type(struct type *type);
/* For a value of that type. */
void starpu_mean_state(struct value *value);
/* The name of the GPU that the worker of this name drives, or NULL. */
const char *starpu_gpu_of_worker(struct defs *defs, const char *name);

#endif
