/*
 * Matches collective calls. The calls that a set of processes must all make, in the same order, are a series:
 * those on one communicator, for example. The k-th calls of its members are one match. Only the matches that
 * still lack members take memory.
 */
#ifndef TOPAJE_MATCHER_H
#define TOPAJE_MATCHER_H

#include "common/base/map.h"

/* Its user chooses both numbers. */
struct series_name {
    uint64_t kind, number;
};

/* The first field of what the user keeps about a match. */
struct match {
    struct series_name series;
    struct match *next; /* The next open one of the series. */
};

/* Starts zeroed. */
struct matcher {
    struct map open; /* For a series, its first open match; for a series and a process, the last it joined. */
    size_t open_count;
};

/* Returns the match that the process's next call belongs to. A new one is `size` zeroed bytes, which the user
 * frees. */
struct match *matcher_join(struct matcher *matcher, struct series_name series, uint32_t process, size_t size);
/* Returns the first open match of the series, or NULL. */
struct match *matcher_first(const struct matcher *matcher, struct series_name series);
/* Returns the first open match of some series, or NULL. `*cursor` starts at 0, for a walk that closes each.
 */
struct match *matcher_any(const struct matcher *matcher, size_t *cursor);
/* To close the first match of a series, let each of its members leave, and then call matcher_close(). */
void matcher_leave(struct matcher *matcher, const struct match *match, uint32_t process);
void matcher_close(struct matcher *matcher, const struct match *match);
void matcher_free(struct matcher *matcher);

#endif
