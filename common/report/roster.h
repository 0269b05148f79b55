/* The timelines and side tracks of a layout in reading order, wherever a late definition put them. */
#ifndef TOPAJE_ROSTER_H
#define TOPAJE_ROSTER_H

#include "common/model/layout.h"

/* By host if the layout groups them so, then by rank, threads before devices, each before its side tracks. */
struct roster {
    struct member {
        const char *name;
        uint32_t track, process;
        bool timeline;
    } * members;
    size_t count;
    size_t ranks, timelines, devices; /* Devices are timelines too. */
};

struct roster roster_of(const struct layout *layout);
void roster_free(struct roster *roster);

/* Where the rank's members end, given where they start. */
size_t roster_rank_end(const struct roster *roster, size_t start);

#endif
