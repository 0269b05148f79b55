/* The descriptors that the program inherits, and the paths that stand for them. */
#ifndef TOPAJE_DESCRIPTORS_H
#define TOPAJE_DESCRIPTORS_H

#include <stdbool.h>

/* Fills each of the three standard descriptors that is closed, so that no file gets its number and then the
 * messages. Using it still fails, as it would have. */
void hold_standard_descriptors(void);

/* Where a write to the path ends up, for the caller to free. As with a shell's >, that may be a file that is
 * yet to be. A link that stands for a descriptor is not followed. */
char *follow_links(const char *path);
/* The descriptor of this process that the path names, as /dev/stderr and /dev/fd/3 do; or -1. NULL and "-"
 * name standard output. */
int descriptor_named(const char *path);

/* Whether the path names a descriptor, a pipe or a device, which no new file can replace. It may be NULL. */
bool is_written_in_place(const char *path);
/* Returns a new descriptor that writes to such a path, or -1 with errno set. */
int open_in_place(const char *path);
/* Writes all of a regular file to such a path. Returns 0, or errno. */
int copy_in_place(int from, const char *path);

#endif
