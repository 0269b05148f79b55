#include "common/run/pass.h"

#include "common/base/feed.h"
#include "common/order/merge.h"

enum {
    LOOK_AHEAD_PER_STREAM = 128
};

struct merged {
    struct merge *merge;
    struct events batches[FEED_SLOTS];
};

bool pass_open(struct pass *pass, const struct job *job, struct defs *defs)
{
    defs->sealed = false;
    pass->job = job;
    pass->reading = (struct reading){job->inputs, job->input_count,        job->options,
                                     job->files,  job->files->diagnostics, .defs = defs};
    pass->source = (struct source){job->format, job->format->open(&pass->reading), &pass->reading,
                                   .progress = job->progress};
    return pass->source.reader && !pass->reading.diagnostics->refusal;
}

static bool fill_batch(void *user, unsigned slot)
{
    struct merged *merged = user;
    return merge_next(merged->merge, &merged->batches[slot]);
}

static bool hand_over(struct pass *pass, pass_consumer *consume, void *user)
{
    bool more = consume(user, &pass->out);
    pass->out.count = 0;
    return more;
}

/*
 * A state that is open where reading stops lasts past that point if its timeline does. What the merge has
 * at hand of each stream, and the survey, tell which do.
 */
static void show_signs_of_life(struct pass *pass, struct merged *merged, pass_consumer *consume, void *user)
{
    struct events *batch = &merged->batches[0];
    pass->diagnostics.muted = true;
    while (merge_leftover(merged->merge, batch)) {
        repair_take(pass->repair, batch, NULL);
        hand_over(pass, consume, user);
    }
    batch->count = 0;
    const struct survey *survey = &pass->source.survey;
    for (uint32_t track = 0; track < survey->count; track++)
        if (survey->tracks[track].first <= survey->tracks[track].last)
            events_add(batch, EVENT_TOUCH, survey->tracks[track].last + pass->source.shift, track, 0);
    repair_take(pass->repair, batch, NULL);
    pass->diagnostics.muted = false;
}

void pass_run(struct pass *pass, bool links, int64_t until, pass_consumer *consume, void *user)
{
    const struct defs *defs = pass->reading.defs;
    struct pair_limits limits = {
        LIMIT_UNPAIRED,
        MAX(LIMIT_LOOK_AHEAD, LOOK_AHEAD_PER_STREAM * MIN(pass->reading.stream_count, 1 << 14))};
    struct pair *pair = pair_open(defs, pass->source.ranks, limits, &pass->out);
    pass->repair = repair_open(defs, &pass->diagnostics, &pass->out);
    /* No reading ahead of a stop, or the flaws found would depend on how far that got. */
    bool may_stop = until != INT64_MAX, stopped = false, wanted = true;
    bool threaded = pass->job->settings->jobs > 1 && !may_stop;
    pass->job->files->cores_busy = threaded && pass->job->settings->jobs == 2;
    struct merged merged = {.merge = merge_open(&pass->source, threaded)};
    struct feed *feed = feed_open(fill_batch, &merged, threaded && !merge_reads_ahead(merged.merge));
    for (int slot; wanted && !stopped && !pass->diagnostics.refusal && (slot = feed_next(feed)) >= 0;) {
        repair_take(pass->repair, &merged.batches[slot], links ? pair : NULL);
        wanted = hand_over(pass, consume, user);
        stopped = may_stop && merge_time(merged.merge) > until && merge_time(merged.merge) != INT64_MAX &&
                  pair_settled(pair, until);
    }
    feed_close(feed);
    if (stopped)
        show_signs_of_life(pass, &merged, consume, user);
    merge_close(merged.merge);
    pass->job->files->cores_busy = false;
    for (size_t i = 0; i < FEED_SLOTS; i++)
        events_free(&merged.batches[i]);
    bool whole = wanted && !stopped && !pass->diagnostics.refusal && !pass->reading.diagnostics->refusal;
    pass->end = pair_finish(pair, &pass->diagnostics, whole);
    repair_finish(pass->repair, whole ? INT64_MAX : stopped ? until : -1);
    hand_over(pass, consume, user);
    for (uint32_t track = 0; track < defs->tracks.count; track++)
        pass->end = MAX(pass->end, repair_last(pass->repair, track));
    pair_close(pair);
}

void pass_end(struct pass *pass)
{
    if (pass->source.reader)
        pass->job->format->close(pass->source.reader);
    pass->source.reader = NULL;
    diagnostics_absorb(pass->reading.diagnostics, &pass->diagnostics);
}

void pass_free(struct pass *pass)
{
    pass_end(pass);
    source_free(&pass->source);
    if (pass->repair)
        repair_close(pass->repair);
    events_free(&pass->out);
    free(pass->reading.streams);
    *pass = (struct pass){0};
}
