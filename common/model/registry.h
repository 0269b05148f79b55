/* The readers and writers that a program has. */
#ifndef TOPAJE_REGISTRY_H
#define TOPAJE_REGISTRY_H

#include "common/model/reader.h"
#include "common/model/writer.h"

struct registry {
    const struct format *const *formats; /* Where a folder suits several, the first wins. */
    size_t format_count;
    const struct writer *const *writers; /* The first is the default. */
    size_t writer_count;
};

#endif
