/* The one rule for what an output may replace. Every file that a run writes is checked here first. */
#ifndef TOPAJE_OVERWRITE_H
#define TOPAJE_OVERWRITE_H

#include "common/io/files.h"
#include "common/model/registry.h"

/*
 * Refuses the run as wrong usage if the path is an input, now or when it is opened later, or a file of a
 * trace in another format than the writer's. Links do not hide either. If the path is a folder, the same
 * holds for all that is in it. `writer` is NULL for what is no writer's output, such as the index.
 */
void check_overwrite(const struct registry *registry, struct files *files, const char *path,
                     const struct writer *writer);

#endif
