/* What --fix-clocks does to times: a line for each process's clock, then a few local moves. */
#ifndef TOPAJE_CORRECTION_H
#define TOPAJE_CORRECTION_H

#include "common/model/stage.h"

/* t becomes t + offset + drift * t. */
struct clock_line {
    int64_t offset;
    double drift;
};

/* On one timeline, whatever happens from `from` to `to` happens at `to`. In order, and apart. */
struct moves {
    struct move {
        int64_t from, to;
    } * items;
    size_t count, capacity;
};

/* Starts zeroed. Ids beyond the tables are not corrected. */
struct correction {
    struct clock_line *processes, *nodes;
    size_t process_count, node_count;
    struct moves *timelines;
    size_t timeline_capacity;
};

int64_t clock_line_apply(struct clock_line line, int64_t time);
int64_t correction_moved(const struct correction *correction, uint32_t timeline, int64_t time);
/* `to` is no earlier than that of the timeline's other moves. Returns the start of the move it joins. */
int64_t correction_add_move(struct correction *correction, uint32_t timeline, struct move move);
/* Takes a struct correction. */
void correction_apply(const void *correction, const struct defs *defs, struct events *batch);
/* A stage that moves the end of any message that is still early to its start. */
struct stage *correction_open_stage(const struct defs *defs);
void correction_free(struct correction *correction);

#endif
