/* The anchor file of an archive: finding it, and checking it before the library trusts it. */
#ifndef TOPAJE_OTF2_ANCHOR_H
#define TOPAJE_OTF2_ANCHOR_H

#include <otf2/otf2.h>

#include "common/io/find.h"
#include "common/model/reader.h"

/* Starts zeroed. */
struct anchor {
    char *path; /* STEM.otf2 */
    char *stem; /* The definitions are in STEM.def, and the locations' files in the folder STEM. */
    size_t event_chunk, definition_chunk; /* Bytes. */
};

/* False, having reported why, unless the inputs name one archive that the library can read. */
bool anchor_load(struct anchor *anchor, struct reading *reading);
/* A new handle of the library, for OTF2_Reader_Close(); or NULL, having reported why. */
OTF2_Reader *anchor_open_library(const struct anchor *anchor, struct diagnostics *diagnostics);
void anchor_free(struct anchor *anchor);

#endif
