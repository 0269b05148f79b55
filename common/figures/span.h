/* The stretch of time that a report covers. */
#ifndef TOPAJE_SPAN_H
#define TOPAJE_SPAN_H

#include "common/model/writer.h"

struct span {
    int64_t start, end;
};

/* For a writer's close(). */
static inline struct span span_of(const struct writing *writing)
{
    return (struct span){writing->layout->containers[0].start, writing->end};
}

#endif
