/* Where the output goes. A file gets its name only once it is whole, and no signal leaves a part of it. */
#ifndef TOPAJE_DESTINATION_H
#define TOPAJE_DESTINATION_H

#include <stdbool.h>

#include "common/base/mem.h"

struct destination {
    int descriptor;
    char *path; /* Once links are followed; NULL if it is written in place, as a pipe or a device is. */
};

/* NULL or "-" is standard output. Both return 0, or errno. */
MUST_USE int destination_open(struct destination *destination, const char *path);
MUST_USE int destination_close(struct destination *destination, bool keep);

#endif
