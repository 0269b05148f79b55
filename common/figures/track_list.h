/* The timelines and side tracks of a layout in reading order, wherever a late definition put them. */
#ifndef TOPAJE_TRACK_LIST_H
#define TOPAJE_TRACK_LIST_H

#include "common/model/plain_names.h"

/* By host if the layout groups them so, then by rank, threads before devices, each before its side tracks.
 * Those of no process come last, in the order of their containers. */
struct track_list {
    struct listed_track {
        const char *name;
        uint32_t track, process;
        bool timeline;
    } * items;
    size_t count;
    size_t ranks, timelines, devices; /* Devices are timelines too. */
};

/* Names are raw if `plain` is NULL. */
struct track_list track_list_of(const struct layout *layout, struct plain_names *plain);
void track_list_free(struct track_list *list);

/* Where the tracks of a rank, or of a timeline without one, end, given where they start. */
size_t track_list_rank_end(const struct track_list *list, size_t start);

/* By application, then by rank. */
static inline int compare_processes(const struct defs *defs, uint32_t left, uint32_t right)
{
    const struct process *a = process_at(defs, left), *b = process_at(defs, right);
    if (a->application != b->application)
        return COMPARE(a->application, b->application);
    return COMPARE(a->rank, b->rank);
}

#endif
