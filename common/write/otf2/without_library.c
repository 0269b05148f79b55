/* This takes the place of all other files here, in a build without OTF2's library. */
#include "common/model/writer.h"

const struct writer otf2_writer = {
    .name = "otf2",
    .suffixes = {".otf2"},
    .lacks = "the OTF2 library 3.0 or later (Debian: libotf2-trace-dev)",
};
