/*
 * Perfetto's tracks: one for each container, in the same tree, and each described before its first use. They
 * are plain tracks, since viewers put Perfetto's own processes in no host and sort them by their count of
 * slices.
 */
#ifndef TOPAJE_PERFETTO_TRACKS_H
#define TOPAJE_PERFETTO_TRACKS_H

#include "common/write/perfetto/packets.h"

enum {
    TRACK_DEPTH = 250 /* Older versions of Perfetto lose slices past 255 levels, and newer ones past 512. */
};

struct tracks {
    struct packets *packets;
    struct layout *layout;
    uint64_t last_uuid;
    uint64_t *containers; /* Their uuids. */
    size_t count, capacity;
    struct map index;
    int rank_digits;
};

void tracks_open(struct tracks *tracks, struct packets *packets, struct layout *layout);
/* These return a uuid. Slices at a depth of `level` times TRACK_DEPTH or more go on in another track. */
uint64_t tracks_for_slices(struct tracks *tracks, uint32_t track, unsigned level);
/* The track of one counter, or of one type of instants. */
uint64_t tracks_for_samples(struct tracks *tracks, uint32_t track, uint32_t type);
/* Describes one more track, for the rates of that counter. */
uint64_t tracks_add_rates(struct tracks *tracks, uint32_t track, uint32_t type);
void tracks_close(struct tracks *tracks);

#endif
