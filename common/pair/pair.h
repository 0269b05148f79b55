/*
 * Turns halves into arrows, in the order of their later ends. A receive pairs in the order in which it was
 * posted, and a send may yet be cancelled, so the events behind a request wait until it completes.
 */
#ifndef TOPAJE_PAIR_H
#define TOPAJE_PAIR_H

#include "common/base/scan.h"
#include "common/model/defs.h"

extern const struct flaw_kind flaw_lonely_send, flaw_lonely_receive, flaw_lonely_arrow, flaw_backward,
    flaw_given_up, flaw_late_request;

struct pair_limits {
    size_t unpaired, look_ahead;
};

struct pair;

/* Halves whose other side is not among `ranks`, unless that is NULL, are left out. */
struct pair *pair_open(const struct defs *defs, const struct ranges *ranks, struct pair_limits limits,
                       struct events *out);
/* Takes the events from EVENT_SEND on, apart from EVENT_INTERVAL, in the order of the merge. */
void pair_take(struct pair *pair, const struct event *event);
/* Whether every arrow that ends by `time` has been made, of the events taken. */
bool pair_settled(const struct pair *pair, int64_t time);
/* Makes the last arrows, and returns the latest time of any. Unless `whole`, halves left are no flaw. */
int64_t pair_finish(struct pair *pair, struct diagnostics *diagnostics, bool whole);
void pair_close(struct pair *pair);

#endif
