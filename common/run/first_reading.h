/*
 * A reading of the whole trace before the conversion, for something that the conversion must know from its
 * start. It reports no flaws, since the conversion will meet them again. Its caller opens it, adds stages of
 * its own to `pass` with pass_add_stage(), calls pass_run(), and closes it.
 */
#ifndef TOPAJE_FIRST_READING_H
#define TOPAJE_FIRST_READING_H

#include "common/run/pass.h"

/* The caller sets the first group of fields, and leaves the rest zero. */
struct first_reading {
    const struct job *job;
    struct defs *defs; /* Those that a retiming goes by. With NULL it has its own, and leaves no trace. */
    struct retiming retiming;
    unsigned needs; /* See enum need. */

    struct pass pass;
    struct defs *own_defs;
    bool was_sealed;
};

/* Puts the repair and the pairing in the pass. False if nothing can be read; it must be closed even so. */
bool first_reading_open(struct first_reading *reading);
void first_reading_close(struct first_reading *reading);

bool any_stream_is_ordered(const struct reading *reading);
/* Opens it only to find the time of the trace's last record, and closes it. Returns -1 if no stream is in
 * order, since the conversion's own survey will then tell. */
int64_t first_reading_find_end(struct first_reading reading);

#endif
