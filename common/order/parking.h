/* Streams that cannot all stay open wait in a temporary file, in batches without their unused bytes. */
#ifndef TOPAJE_PARKING_H
#define TOPAJE_PARKING_H

#include "common/base/spill.h"
#include "common/model/event.h"

/* Starts zeroed, apart from the spill's diagnostics. */
struct parking {
    struct spill spill;
    uint8_t *bytes;
    size_t size, capacity;
};

/* One stream's part of the file. */
struct parked {
    uint64_t next, end;
};

struct parked parking_begin(const struct parking *parking);
void parking_put(struct parking *parking, const struct events *batch);
void parking_end(struct parking *parking, struct parked *parked);
/* Appends at most `want` events. False if the stream has no more. */
bool parking_read(struct parking *parking, struct parked *parked, struct events *out, size_t want);
void parking_free(struct parking *parking);

#endif
