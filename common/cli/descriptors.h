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
/* Whether a path from follow_links() stands for a descriptor of any process. */
bool is_descriptor_link(const char *path);
/* The descriptor of this process that the path names, as /dev/stderr and /dev/fd/3 do; or -1. NULL and "-"
 * name standard output. */
int descriptor_named(const char *path);

#endif
