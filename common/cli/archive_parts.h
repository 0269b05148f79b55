/*
 * An archive is an output of several parts that share a name, such as NAME.otf2, NAME.def and the folder
 * NAME. Its writer makes them in a temporary folder beside their place. They then replace the earlier parts
 * together.
 */
#ifndef TOPAJE_ARCHIVE_PARTS_H
#define TOPAJE_ARCHIVE_PARTS_H

#include "common/io/files.h"
#include "common/model/registry.h"

/* The path of one part of the archive at `path`, for the caller to free. */
char *archive_part_path(const char *path, const struct writer *writer, size_t part);
/*
 * Refuses the run as wrong usage unless all that the archive at `path` would replace is an earlier archive of
 * this writer's, and no input. The path ends in the suffix of the first part.
 */
void archive_parts_check(const struct registry *registry, struct files *files, const char *path,
                         const struct writer *writer);
/* Moves the parts from the temporary folder to their place, and the earlier ones into that folder. Returns 0,
 * or errno if all is as it was. */
int archive_parts_install(const char *temporary, const char *path, const struct writer *writer);
/* The size of a file, or of all files in a folder and below it. */
uint64_t tree_bytes(const char *path);
/* Removes a file, or a folder with all that is in it. A signal handler may call this. */
void remove_tree(const char *path);

#endif
