/* The stretch of time that a report covers. */
#ifndef TOPAJE_SPAN_H
#define TOPAJE_SPAN_H

#include "common/model/layout.h"

struct span {
    int64_t start, end;
};

/* For a writer's close(). */
static inline struct span span_of(const struct layout *layout)
{
    const struct container *root = layout->containers;
    return (struct span){root->start, MAX(root->start, root->end - 1)};
}

#endif
