/* The call paths with their times, in the order in which outputs list them. Times are nanoseconds. */
#ifndef TOPAJE_PATH_TREE_H
#define TOPAJE_PATH_TREE_H

#include "common/figures/path_times.h"
#include "common/model/run_totals.h"

struct path_row {
    const struct call_path *path;
    uint32_t parent; /* An earlier row, or NONE for an outermost frame. */
    uint64_t calls;  /* 0 for a function that is only known as a caller. */
    __uint128_t inclusive, exclusive;
    __uint128_t inclusive_before, exclusive_before; /* In the baseline; 0 if that lacks the path. */
};

/* A path is followed at once by all that start with it. Of two siblings, the one with more time is first. */
struct path_tree {
    struct path_row *rows;
    size_t count, unlisted;
    __uint128_t time, time_before; /* Of all paths, whether listed or not. */
    uint64_t cut_calls;            /* The calls that OTHER_CALLS stands for. */
    bool compared;                 /* The times of a baseline are known. */
};

/*
 * Lists the `limit` paths with the most inclusive time, and borrows from the finished `times`. If there is a
 * baseline, each row gets the times of the same path in it. Names match as they do in matching.h.
 */
struct path_tree path_tree_of(const struct path_times *times, size_t limit,
                              const struct run_totals *baseline);
void path_tree_free(struct path_tree *tree);

#endif
