/* Puts the times of a host on the reference host's clock, from libaky's samples or a --sync file. */
#ifndef TOPAJE_RASTRO_CLOCK_H
#define TOPAJE_RASTRO_CLOCK_H

#include "common/base/map.h"
#include "common/io/files.h"

/* Two readings of one instant, in nanoseconds. */
struct rastro_sample {
    uint64_t local, reference;
};

/* The line through a host's first and last samples. All zero changes nothing. */
struct rastro_clock {
    int64_t start, offset;
    double drift;
};

/* Pass the same sample twice if there is only one. False, and *clock unchanged, if they cannot be real. */
bool rastro_clock_fit(struct rastro_clock *clock, struct rastro_sample first, struct rastro_sample last);
/* The same for libaky's samples. In a very short run their error may pass for an impossible drift; the clock
 * is then moved by a constant. */
bool rastro_clock_fit_measured(struct rastro_clock *clock, struct rastro_sample first,
                               struct rastro_sample last);

/* `time` is from 0 to 2^62. */
static inline int64_t rastro_clock_correct(const struct rastro_clock *clock, int64_t time)
{
    if (clock->drift == 0)
        return time + clock->offset;
    double gained = (double)(time - clock->start) * clock->drift;
    return time + clock->offset + (int64_t)(gained + (gained < 0 ? -0.5 : 0.5));
}

/* A file written by rastro_timesync. Starts zeroed. */
struct rastro_sync {
    struct map index;
    struct rastro_sync_host {
        struct rastro_sample first, last;
        bool sampled; /* Else it is only named as the reference. */
    } * hosts;
    size_t count, capacity;
};

/* Lines that cannot be used are reported as damage. False, having reported why, if it cannot be opened. */
bool rastro_sync_read(struct rastro_sync *sync, struct files *files, const char *path);
/* NULL if the file does not name the host. */
const struct rastro_sync_host *rastro_sync_find(const struct rastro_sync *sync, const char *host);
void rastro_sync_free(struct rastro_sync *sync);

#endif
