/*
 * Finds each process's parts in collective operations. It needs the events before the selection, since the
 * members' calls are matched by counting them from the start.
 */
#ifndef TOPAJE_OTF2_COLLECTIVES_H
#define TOPAJE_OTF2_COLLECTIVES_H

#include "common/model/writer.h"
#include "common/write/otf2/records.h"

struct out_collectives;

struct out_collectives *out_collectives_open(struct record_sources *sources, const struct writing *writing);
void out_collectives_take(struct out_collectives *all, const struct event *events, size_t count);
/* Decides `omits_assumed`, and notes what is left out, with `unseen` more calls. */
void out_collectives_close(struct out_collectives *all, uint64_t unseen);

#endif
