/*
 * Decodes many streams at once. The pool's threads keep a few batches of each ready, as far as its records
 * are plain (see read_plain() in reader.h). The rest is read when the merge asks for it, so definitions and
 * flaws come in the same order as with one thread.
 */
#ifndef TOPAJE_READ_AHEAD_H
#define TOPAJE_READ_AHEAD_H

#include "common/order/source.h"

/* Sets the source's `ahead`, if its streams suit that. They must not be saved or loaded until it is closed.
 */
void read_ahead_open(struct source *source);
/* The format's read() of a whole batch into an empty one. */
bool read_ahead_next(struct read_ahead *ahead, uint32_t stream, struct events *batch);
/* What was decoded and not taken is lost. */
void read_ahead_close(struct source *source);

#endif
