/* The anchor file of an archive: finding it, and what it says of the other files. */
#ifndef TOPAJE_OTF2_ANCHOR_H
#define TOPAJE_OTF2_ANCHOR_H

#include "common/io/find.h"
#include "common/model/reader.h"

/* Starts zeroed. */
struct anchor {
    char *path; /* STEM.otf2 */
    char *stem; /* The definitions are in STEM.def, and the locations' files in the folder STEM. */
    uint64_t event_chunk, definition_chunk; /* Bytes. */
    bool needs_local_definitions;           /* Its tracer writes a .def file for each location. */
    bool only_on_cpu;                       /* Its tracer enters a region whenever a thread gets a CPU. */
};

/* False, having reported why, unless the inputs name one archive that can be read. */
bool anchor_load(struct anchor *anchor, struct reading *reading);
void anchor_free(struct anchor *anchor);

#endif
