#include "common/run/shards.h"

#include "common/run/outputs.h"
#include "common/run/relay.h"
#include "common/run/use_index.h"

enum {
    SHARD_EVENTS = 1 << 18, /* Enough to dwarf the loading of a checkpoint. */
    SHARDS_PER_WORKER = 8,  /* At least, in a short trace. */
};

/* Workers take the shards in order, and write each when all before it are written. */
struct team {
    const struct conversion *main;
    const struct index_entry **starts; /* One more than there are shards. */
    size_t shards, taken, written;
    bool failed;
    pthread_mutex_t lock;
    pthread_cond_t turned;
};

/* Each has a conversion of its own. */
struct worker {
    struct relay relay;
    struct team *team;
    size_t shard;
    struct diagnostics diagnostics;
    pthread_t thread;
};

static bool has_turn(struct relay *relay, bool wait)
{
    struct worker *worker = (struct worker *)relay;
    struct team *team = worker->team;
    pthread_mutex_lock(&team->lock);
    while (wait && team->written != worker->shard)
        pthread_cond_wait(&team->turned, &team->lock);
    bool turn = team->written == worker->shard && !team->failed;
    pthread_mutex_unlock(&team->lock);
    return turn;
}

static bool take_shard(struct worker *worker)
{
    struct team *team = worker->team;
    pthread_mutex_lock(&team->lock);
    bool more = team->taken < team->shards && !team->failed;
    worker->shard = more ? team->taken++ : 0;
    pthread_mutex_unlock(&team->lock);
    return more;
}

static void end_shard(struct worker *worker, bool whole)
{
    struct team *team = worker->team;
    const struct progress *progress = &team->main->job.progress;
    relay_flush(&worker->relay);
    if (progress->show)
        progress->show(progress->user, team->starts[worker->shard + 1]->events);
    pthread_mutex_lock(&team->lock);
    team->failed |= !whole || worker->relay.output.error;
    team->written++;
    pthread_cond_broadcast(&team->turned);
    pthread_mutex_unlock(&team->lock);
}

/* The index has no checkpoint after damage, so any that is met here is new. */
static void write_shard(struct worker *worker, struct conversion *conversion)
{
    struct pass *pass = &conversion->pass;
    uint64_t end = worker->team->starts[worker->shard + 1]->events;
    index_start_shard(conversion->index, worker->team->starts[worker->shard], conversion->outputs);
    for (pass_start(pass, false); pass->merged < end && pass_step(pass);)
        continue;
    pass_suspend(pass);
    if ((pass->merged != end && !pass->abandoned) || worker->diagnostics.damage_count)
        diagnostics_refuse(&worker->diagnostics, "%s",
                           worker->diagnostics.damage_count
                               ? worker->diagnostics.messages[0]
                               : "the index does not fit the trace; try --no-index");
    end_shard(worker, !worker->diagnostics.refusal);
}

/* A worker that cannot start, for want of descriptors say, leaves its shards to the others. */
static void *work(void *user)
{
    struct worker *worker = user;
    struct job job = worker->team->main->job;
    struct settings settings = *job.settings;
    struct files files = {.diagnostics = &worker->diagnostics, .peers = settings.jobs};
    struct job_output output = job.outputs[0];
    struct output *target = output.output;
    relay_open(&worker->relay, NULL);
    output.output = &worker->relay.output;
    job = (struct job){job.format,
                       job.options,
                       &settings,
                       job.inputs,
                       job.input_count,
                       &files,
                       &output,
                       1,
                       job.hostfile,
                       job.comment,
                       .reader_options = job.reader_options,
                       .index = worker->team->main->index->file};
    settings.fix_clocks = false; /* They were found to need no correction. */

    struct conversion *conversion = conversion_prepare(&job);
    bool ready = conversion->outputs && conversion->index && !worker->diagnostics.refusal;
    relay_flush(&worker->relay);
    worker->relay.target = target;
    worker->relay.has_turn = has_turn;
    if (ready)
        source_keep_start(&conversion->pass.source);
    while (ready && take_shard(worker))
        write_shard(worker, conversion);
    worker->relay.target = NULL;
    char *refusal =
        ready && worker->diagnostics.refusal ? mem_printf("%s", worker->diagnostics.refusal) : NULL;
    conversion_close(conversion);
    diagnostics_free(&worker->diagnostics);
    worker->diagnostics.refusal = refusal;
    files_free(&files);
    relay_free(&worker->relay);
    return NULL;
}

static void divide(struct team *team, const struct index_use *index, unsigned workers)
{
    const struct index_entry *first = index_checkpoint_before(index, INT64_MIN),
                             *last = index_checkpoint_before(index, INT64_MAX);
    uint64_t events = MIN(SHARD_EVENTS, last->events / SHARDS_PER_WORKER / workers);
    team->starts = mem_zeroed(index->file->count, sizeof(struct index_entry *));
    team->starts[0] = first;
    for (const struct index_entry *entry = first + 1; entry <= last; entry++)
        if (entry == last || entry->events - team->starts[team->shards]->events >= events)
            team->starts[++team->shards] = entry;
}

void shards_write_in_parallel(struct conversion *conversion)
{
    const struct job *job = &conversion->job;
    struct team team = {conversion, .lock = PTHREAD_MUTEX_INITIALIZER, .turned = PTHREAD_COND_INITIALIZER};
    divide(&team, conversion->index, conversion->plan.spans_at_once);
    size_t wanted = team.shards > 1 ? MIN(conversion->plan.spans_at_once, team.shards) : 0, count = 0;
    struct worker *workers = mem_zeroed(wanted, sizeof *workers);
    for (; count < wanted; count++) {
        workers[count].team = &team;
        if (!thread_start(&workers[count].thread, work, &workers[count]))
            break;
    }
    for (size_t i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
        diagnostics_absorb(job->files->diagnostics, &workers[i].diagnostics);
    }
    index_start_shard(conversion->index, team.starts[team.written], conversion->outputs);
    conversion->pass.abandoned = team.failed;
    free(workers);
    free(team.starts);
    pass_start(&conversion->pass, true);
}

/* A batch belongs to the shard in which the merge was just before it. The first has the header, the last the
 * rest. */
bool shards_write_one(const struct job *job)
{
    struct shard shard = job->settings->shard;
    struct job_output output = job->outputs[0];
    struct job own = *job;
    struct relay relay;
    relay_open(&relay, shard.part == 1 ? output.output : NULL);
    output.output = &relay.output;
    own.outputs = &output;

    struct conversion *conversion = conversion_prepare(&own);
    struct pass *pass = &conversion->pass;
    __int128_t span =
        (conversion->trace_end < 0 ? pass->source.last : conversion->trace_end) - pass->source.first;
    int64_t from =
        shard.part == 1 ? INT64_MIN : pass->source.first + (int64_t)(span * (shard.part - 1) / shard.parts);
    int64_t to = pass->source.first + (int64_t)(span * shard.part / shard.parts);
    if (conversion->outputs) {
        if (conversion->plan.resumes_writers)
            index_start_shard(conversion->index, index_checkpoint_before(conversion->index, from),
                              conversion->outputs);
        else if (conversion->index)
            index_start_window(conversion->index, index_checkpoint_before(conversion->index, INT64_MIN));
        pass_start(pass, false);
        outputs_skip(conversion->outputs, true);
        while (pass->reached < from && pass_step(pass))
            continue;
        outputs_skip(conversion->outputs, false);
        relay_flush(&relay);
        relay.target = job->outputs[0].output;
        while (shard.part < shard.parts ? pass->reached < to && pass_step(pass) : conversion_step(conversion))
            continue;
    }
    relay_flush(&relay);
    relay.target = NULL;
    bool any = conversion_close(conversion);
    if (shard.part < shard.parts) /* The last shard tells those of the whole trace. */
        diagnostics_forget_flaws(job->files->diagnostics);
    relay_free(&relay);
    return any;
}
