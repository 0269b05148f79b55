/* A format whose trace is a list of events, to drive all of common/ without a reader. */
#ifndef TOPAJE_TEST_MEMORY_FORMAT_H
#define TOPAJE_TEST_MEMORY_FORMAT_H

#include "common/run/job.h"
#include "tests/support/rules.h"

/* Track N is thread N % 2 of rank N / 2. The first two values are tasks. The counter and the instant are
 * types. */
enum {
    MEMORY_TRACKS = 6,
    MEMORY_VALUES = 8,
    MEMORY_FIRST_VALUE = LINK_FORK + 1,
    MEMORY_COLLECTIVE = MEMORY_FIRST_VALUE + MEMORY_VALUES,
    MEMORY_COUNTER = LINK_TYPE + 1,
    MEMORY_INSTANT
};

/* Starts zeroed. */
struct memory_run {
    struct events tracks[MEMORY_TRACKS];
    struct settings settings;
    struct diagnostics diagnostics;
    bool csv;
    char *text; /* The output. */
    struct tally tally;
};

static inline struct event *memory_add(struct memory_run *run, enum event_kind kind, int64_t time,
                                       uint32_t track, uint32_t id)
{
    return events_add(&run->tracks[track], kind, time, track, id);
}

/* Converts, and returns NULL or the rule that the Paje breaks. */
const char *memory_convert(struct memory_run *run);
void memory_free(struct memory_run *run);

#endif
