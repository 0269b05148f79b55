/* The archive's regions, which are defined as they are first entered. */
#ifndef TOPAJE_OTF2_REGIONS_H
#define TOPAJE_OTF2_REGIONS_H

#include "common/model/defs.h"
#include "common/write/otf2/library.h"

/* Traces do not tell it. */
#define PROGRAM_NAME "program"

/* Starts zeroed, apart from the first two fields. */
struct out_regions {
    const struct defs *defs;
    struct otf2_out *out;
    uint32_t *refs; /* Each is one more than the reference. A value has two: on a thread, and on a GPU. */
    size_t capacity;
    uint32_t count;
};

void out_regions_define(struct out_regions *regions, uint32_t value, bool on_gpu);
/* Defines the regions by which Scalasca shows the program, a flush, and the time with tracing off. */
void out_regions_define_artificial(struct out_regions *regions);

static inline OTF2_RegionRef out_regions_ref(struct out_regions *regions, uint32_t value, bool on_gpu)
{
    size_t index = 2 * (size_t)value + on_gpu;
    GROW_TO(regions->refs, regions->capacity, index);
    if (UNLIKELY(!regions->refs[index]))
        out_regions_define(regions, value, on_gpu);
    return regions->refs[index] - 1;
}

#endif
