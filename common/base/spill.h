/* A temporary file in $TMPDIR that is written once and then read anywhere. A failure refuses the run. */
#ifndef TOPAJE_SPILL_H
#define TOPAJE_SPILL_H

#include "common/base/diagnostics.h"

/* Starts zeroed, apart from `diagnostics`. The file is made by the first write, and has no name. */
struct spill {
    struct diagnostics *diagnostics;
    int descriptor;
    bool open;
    uint64_t size;
};

void spill_write(struct spill *spill, const void *bytes, size_t size);
MUST_USE bool spill_read(struct spill *spill, uint64_t offset, void *bytes, size_t size);
void spill_free(struct spill *spill);

/* Returns 0, or errno. */
MUST_USE int write_all(int descriptor, const void *bytes, size_t size);

#endif
