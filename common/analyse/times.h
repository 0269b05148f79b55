/* Sums of time, by rank and by name, for the results. */
#ifndef TOPAJE_ANALYSE_TIMES_H
#define TOPAJE_ANALYSE_TIMES_H

#include "common/model/analysis.h"

/* Starts zeroed. */
struct time_sums {
    struct named_time *items;
    size_t count, capacity;
    struct map index;
};

/* Adds to the sum of that name and site. The name must last, and may be NULL. */
void time_sums_add(struct time_sums *sums, struct named_time time);
/* Moves the sums that are above 0 into the arena, longest first, and releases the rest. */
struct named_times time_sums_sorted(struct time_sums *sums, struct arena *arena);
/* Returns an array of zeros that lives in the arena. */
__int128_t *times_zeroed(struct arena *arena, size_t count);

/* Returns NULL for NONE. Extrae calls a flush just "Begin", which says nothing without its type. */
static inline const char *name_of_value(const struct defs *defs, uint32_t value)
{
    if (value == NONE)
        return NULL;
    return value_at(defs, value)->meaning.construct == CONSTRUCT_FLUSH ? "buffer flush"
                                                                       : value_at(defs, value)->name;
}

#endif
