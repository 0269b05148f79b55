/* What a location's own .def file says: how its ids map to global ones, and how far its clock is off. */
#ifndef TOPAJE_OTF2_LOCAL_H
#define TOPAJE_OTF2_LOCAL_H

#include <math.h>

#include "otf22paje/fields.h"

struct archive;
struct location;

/* An id that it does not hold stands for itself. */
struct mapping {
    size_t dense_count, pair_count;
    uint32_t *dense;
    struct id_pair {
        uint64_t local, global;
    } * pairs; /* Sorted. */
};

struct clock_offset {
    uint64_t time;
    int64_t offset;
    double slope; /* Towards the next. */
};

struct local {
    const struct mapping *mappings[SUBJECTS]; /* NULL where there is none. */
    struct clock_offset *offsets;
    size_t offset_count;
};

/* Starts zeroed. */
struct clock {
    uint64_t previous; /* The last record's time, before correction. */
    size_t interval;
};

/* Reads the file when first asked. The result lives as long as the archive. */
NEVER_NULL const struct local *local_of(struct archive *archive, struct location *location);
uint64_t mapping_find_pair(const struct mapping *mapping, uint64_t id);

static inline uint64_t local_map(const struct local *local, enum subject subject, uint64_t id)
{
    const struct mapping *mapping = local->mappings[subject];
    if (!mapping)
        return id;
    return LIKELY(id < mapping->dense_count) ? mapping->dense[id] : mapping_find_pair(mapping, id);
}

/*
 * Interpolates between two offsets, and extrapolates outside them; a lone offset has no effect. The steps and
 * their rounding are the OTF2 library's, so that times equal those of other tools to the tick.
 */
static inline uint64_t local_correct(const struct local *local, struct clock *clock, uint64_t time)
{
    if (local->offset_count < 2)
        return time;
    while (clock->interval + 2 < local->offset_count && time > local->offsets[clock->interval + 1].time)
        clock->interval++;
    const struct clock_offset *from = &local->offsets[clock->interval];
    double since = time >= from->time ? (double)(time - from->time) : -(double)(from->time - time);
    return time + (uint64_t)from->offset + (uint64_t)llrint(from->slope * since);
}

/* The same for a record's own time. Only damage makes that step back, and it must not spoil later times. */
static inline int64_t local_record_time(const struct local *local, struct clock *clock, uint64_t time)
{
    if (UNLIKELY(time < clock->previous))
        clock->interval = 0;
    clock->previous = time;
    return (int64_t)local_correct(local, clock, time);
}

#endif
