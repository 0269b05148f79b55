#include "common/run/pass.h"

#include "common/order/merge.h"
#include "common/pair/pair.h"
#include "common/repair/repair.h"

enum {
    LOOK_AHEAD_PER_STREAM = 128,
    LOOK_AHEAD_STREAMS = 1 << 14
};

bool pass_open(struct pass *pass, const struct job *job, struct defs *defs, unsigned needs)
{
    defs->sealed = false;
    pass->job = job;
    pass->context = (struct stage_context){defs, job->settings, .diagnostics = &pass->diagnostics};
    pass->reading =
        (struct reading){job->inputs, job->input_count, job->options, job->files, job->files->diagnostics,
                         defs,        .needs = needs};
    pass->source = (struct source){job->format, job->format->open(&pass->reading), &pass->reading,
                                   .progress = job->progress};
    return pass->source.reader && !pass->reading.diagnostics->refusal;
}

void pass_add_stage(struct pass *pass, struct stage *stage)
{
    *(pass->last ? &pass->last->next : &pass->first) = stage;
    pass->last = stage;
}

void pass_add_common_stages(struct pass *pass, bool links)
{
    size_t streams = MIN(pass->reading.stream_count, LOOK_AHEAD_STREAMS);
    struct pair_plan plan = {LIMIT_UNPAIRED, MAX(LIMIT_LOOK_AHEAD, LOOK_AHEAD_PER_STREAM * streams),
                             pass->source.ranks, .no_links = !links,
                             .notices = pass->reading.needs & NEED_POSTINGS};
    pass_add_stage(pass, repair_open(&pass->context));
    pass_add_stage(pass, pair_open(&pass->context, plan));
}

static bool fill_batch(void *user, unsigned slot)
{
    struct pass *pass = user;
    return merge_next(pass->merge, &pass->batches[slot]);
}

void pass_start(struct pass *pass, int64_t until)
{
    /* No reading ahead of a stop, or the flaws found would depend on how far that got. */
    bool threaded = pass->job->settings->jobs > 1 && until == INT64_MAX;
    pass->job->files->cores_busy = threaded && pass->job->settings->jobs == 2;
    pass->until = until;
    pass->merge = merge_open(&pass->source, threaded);
    pass->feed = feed_open(fill_batch, pass, threaded && !merge_reads_ahead(pass->merge));
}

static void take(struct pass *pass, struct events *batch)
{
    if (batch->count)
        pass->first->take(pass->first, batch);
}

static bool may_stop(const struct pass *pass)
{
    if (pass->until == INT64_MAX || merge_time(pass->merge) <= pass->until ||
        merge_time(pass->merge) == INT64_MAX)
        return false;
    for (const struct stage *stage = pass->first; stage; stage = stage->next)
        if (stage->holds && stage->holds(stage, pass->until))
            return false;
    return true;
}

bool pass_step(struct pass *pass)
{
    int slot = pass->abandoned || pass->stopped || pass->diagnostics.refusal ? -1 : feed_next(pass->feed);
    if (slot < 0)
        return false;
    take(pass, &pass->batches[slot]);
    pass->stopped = may_stop(pass);
    return true;
}

/*
 * A state that is open where reading stops lasts past that point if its timeline does. What the merge has
 * at hand of each stream, and the survey, tell which do.
 */
static void show_which_timelines_go_on(struct pass *pass, struct events *batch)
{
    pass->diagnostics.muted = true;
    while (merge_leftover(pass->merge, batch))
        take(pass, batch);
    batch->count = 0;
    const struct survey *survey = &pass->source.survey;
    for (uint32_t track = 0; track < survey->count; track++)
        if (survey->tracks[track].first <= survey->tracks[track].last)
            events_add(batch, EVENT_TOUCH, survey->tracks[track].last + pass->source.shift, track, 0);
    take(pass, batch);
    pass->diagnostics.muted = false;
}

static void close_reader(struct pass *pass)
{
    if (pass->source.reader)
        pass->job->format->close(pass->source.reader);
    pass->source.reader = NULL;
}

void pass_finish(struct pass *pass)
{
    feed_close(pass->feed);
    merge_stop_reading(pass->merge);
    bool failed = pass->abandoned || pass->diagnostics.refusal || pass->reading.diagnostics->refusal;
    pass->context.read_until = pass->stopped ? pass->until : failed ? -1 : INT64_MAX;
    struct events *batch = &pass->batches[0];
    batch->count = 0;
    events_add(batch, EVENT_END, 0, 0, NONE);
    take(pass, batch);
    if (pass->stopped)
        show_which_timelines_go_on(pass, batch);
    merge_close(pass->merge);
    pass->job->files->cores_busy = false;
    for (size_t i = 0; i < FEED_SLOTS; i++)
        events_free(&pass->batches[i]);
    for (struct stage *stage = pass->first; stage; stage = stage->next)
        if (stage->finish)
            stage->finish(stage);
    close_reader(pass);
    attribute_store_check(pass->context.defs->attributes, &pass->diagnostics);
    diagnostics_absorb(pass->reading.diagnostics, &pass->diagnostics);
}

void pass_run(struct pass *pass)
{
    for (pass_start(pass, INT64_MAX); pass_step(pass);)
        continue;
    pass_finish(pass);
}

void pass_free(struct pass *pass)
{
    close_reader(pass);
    for (struct stage *stage = pass->first, *next; stage; stage = next) {
        next = stage->next;
        if (stage->close)
            stage->close(stage);
    }
    source_free(&pass->source);
    free(pass->context.track_ends);
    free(pass->reading.streams);
    *pass = (struct pass){0};
}
