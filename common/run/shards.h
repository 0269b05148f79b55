/* A shard is the bytes that a whole conversion writes for one span of time, so shards are joined as they are.
 */
#ifndef TOPAJE_SHARDS_H
#define TOPAJE_SHARDS_H

#include "common/run/conversion.h"

/* Whether the job has several cores, and one output that can be made in shards. */
bool shards_suit(const struct job *job);
/* Before the pass starts: has threads write all that comes before the index's last checkpoint, and takes the
 * conversion there. Does nothing, and returns false, where that cannot be done or would not pay. */
bool shards_write_in_parallel(struct conversion *conversion);
/* job_run() for --shard. */
bool shards_write_one(const struct job *job);

#endif
