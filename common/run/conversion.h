/* A job on its way: the first readings, then the last pass, through the selection into the writers. */
#ifndef TOPAJE_CONVERSION_H
#define TOPAJE_CONVERSION_H

#include "common/clocks/correction.h"
#include "common/run/plan.h"

struct conversion {
    /* Copies of the caller's, so that a first reading may settle what the user left open. */
    struct job job;
    struct settings settings;

    struct plan plan;
    struct defs *defs;
    struct correction correction;
    struct retiming retiming;
    struct pass pass;
    struct time_window window;
    int64_t trace_end;       /* As first_reading_find_end() gives it, if that was needed; else -1. */
    struct stage *select;    /* It is part of the pass only if the plan selects. */
    struct stage *outputs;   /* NULL if there is nothing to convert, and once the pass has ended. */
    struct index_use *index; /* NULL unless the plan starts from a checkpoint. */
};

/* Makes the plan, and opens the trace, the stages and the writers. Borrows what the job points to. */
struct conversion *conversion_prepare(const struct job *job);
/* Starts the pass, at the last checkpoint before the window if the plan says so. */
void conversion_start(struct conversion *conversion);
/* Takes one more batch to the writers. False once they have all, and are closed. */
bool conversion_step(struct conversion *conversion);
/* May come before the last step. Returns whether the input held anything. */
bool conversion_close(struct conversion *conversion);

#endif
