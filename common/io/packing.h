/* The archives and compressions that a file of a trace may come in. Of these, only gzip can be read. */
#ifndef TOPAJE_PACKING_H
#define TOPAJE_PACKING_H

#include <stdbool.h>
#include <stddef.h>

struct packing {
    const char *name, *suffix;
    const char *command; /* It unpacks such a file. */
    const char *magic;   /* Or NULL. Such a file has these bytes at `offset`. */
    size_t offset;
};

/* `head` is the start of a file, padded with NULs to at least 512 bytes. NULL for gzip, and for no packing.
 */
const struct packing *packing_by_content(const char *head);
/* NULL if the path ends in none of the suffixes. */
const struct packing *packing_by_name(const char *path);
/* Whether there is a file with this path and one of the suffixes. */
bool path_has_packed_twin(const char *path);

#endif
