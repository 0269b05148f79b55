/* How two runs differ in anything but time, for --fail-on-change. */
#ifndef TOPAJE_DIFFERENCES_H
#define TOPAJE_DIFFERENCES_H

#include "common/baseline/totals_writer.h"
#include "common/figures/comparison.h"

enum {
    LISTED_DIFFERENCES = 50
};

struct differences {
    uint64_t count;
    /* The largest: the ranks, then by the change in the count, then by that in the bytes. */
    struct difference {
        __uint128_t count_change, bytes_change;
        char *text; /* Not yet printable. */
    } listed[LISTED_DIFFERENCES];
    size_t listed_count;
};

/* The comparison is that of the two runs' totals. */
struct differences differences_of(const struct gathered_run *before, const struct gathered_run *after,
                                  const struct comparison *comparison, const struct settings *settings);
void differences_free(struct differences *differences);

#endif
