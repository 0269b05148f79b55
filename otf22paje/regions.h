/* From a region's role and paradigm to what its states mean. */
#ifndef TOPAJE_OTF2_REGIONS_H
#define TOPAJE_OTF2_REGIONS_H

#include "common/model/defs.h"

enum {
    PARADIGM_MPI = 4,
    REGION_TASK = 20,
};

/* In OTF2's own numbers. */
struct region_kind {
    uint8_t role, paradigm;
};

bool region_is_of_gpu_library(struct region_kind kind);
/* Each corrects the meaning that the region's name has given. */
void region_mean_on_thread(struct value *value, struct region_kind kind);
void region_mean_on_gpu(struct value *value, struct region_kind kind);

#endif
