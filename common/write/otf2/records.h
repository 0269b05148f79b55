/* Writes a location's records. It merges the calls and the points by time, and puts each point into its call.
 */
#ifndef TOPAJE_OTF2_RECORDS_H
#define TOPAJE_OTF2_RECORDS_H

#include "common/write/otf2/comm_table.h"
#include "common/write/otf2/regions.h"
#include "common/write/otf2/values.h"

/* What the records of all locations draw on. */
struct record_sources {
    const struct defs *defs;
    struct otf2_out out;
    struct record_log log;
    struct locations locations;
    struct comm_table comms;
    struct out_regions regions;
    struct out_values values;
    bool omits_assumed; /* The collectives whose members are only assumed are not written. */
};

/* Writes the files of the location with that id, and counts its events. */
void write_location(struct record_sources *sources, uint32_t id);

#endif
