/* A shard is the bytes that a whole conversion writes for one span of time, so shards are joined as they are.
 */
#ifndef TOPAJE_SHARDS_H
#define TOPAJE_SHARDS_H

#include "common/run/conversion.h"

/* Takes the place of conversion_start() if the plan has several spans at once. Threads write all that comes
 * before the index's last checkpoint, and the conversion then goes on from there. */
void shards_write_in_parallel(struct conversion *conversion);
/* job_run() for --shard. */
bool shards_write_one(const struct job *job);

#endif
