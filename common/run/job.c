#include "common/run/shards.h"

bool job_run(const struct job *job)
{
    if (job->settings->shard.parts && job->output_count)
        return shards_write_one(job);
    struct conversion *conversion = conversion_prepare(job);
    if (conversion->outputs && conversion->plan.spans_at_once > 1)
        shards_write_in_parallel(conversion);
    else
        conversion_start(conversion);
    while (conversion_step(conversion))
        continue;
    return conversion_close(conversion);
}
