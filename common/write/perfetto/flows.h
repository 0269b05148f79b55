/* Finds the slice that each end of a link hangs on, and so decides when held boundaries may be written. */
#ifndef TOPAJE_PERFETTO_FLOWS_H
#define TOPAJE_PERFETTO_FLOWS_H

#include "common/write/perfetto/slices.h"

void flows_take_link(struct slices *slices, const struct event *link);
/* Writes what need not be held any longer. Call it when all links of a batch have been taken. */
void flows_end_batch(struct slices *slices);
/* Writes all that is still held. */
void flows_finish(struct slices *slices);

#endif
