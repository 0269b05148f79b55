#include "common/run/pass.h"

#include "common/base/pool.h"
#include "common/order/merge.h"
#include "common/order/read_ahead.h"
#include "common/pair/pair.h"
#include "common/repair/repair.h"
#include "common/run/lost_files.h"

enum {
    LOOK_AHEAD_PER_STREAM = 128,
    LOOK_AHEAD_STREAMS = 1 << 14,
    LOOK_PAST_WINDOW = 1 << 20 /* Events, for the send of a receive that lies in the window. */
};

static const struct flaw_kind flaw_window_lacks_sends = {
    .what = "windows with a receive whose send was not found",
    .advice = "it was sought for a million records past the window; convert a wider one to look further"};

bool pass_open(struct pass *pass, const struct job *job, struct defs *defs, unsigned needs)
{
    defs->sealed = false;
    pass->job = job;
    pass->from = pass->reached = INT64_MIN;
    pass->until = INT64_MAX;
    files_forget_seen(job->files);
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
    struct pair_plan plan = {LIMIT_UNPAIRED,
                             MAX(LIMIT_LOOK_AHEAD, LOOK_AHEAD_PER_STREAM * streams),
                             pass->source.ranks,
                             .no_links = !links,
                             .corrected_times = pass->job->settings->fix_clocks,
                             .one_file = streams == 1 && pass->reading.streams->process == NONE,
                             .envelopes = pass->reading.needs & NEED_ENVELOPES,
                             .notices =
                                 pass->reading.needs & NEED_POSTINGS && pass->context.settings->analyse};
    pass_add_stage(pass, repair_open(&pass->context));
    pass_add_stage(pass, pass->last_common = pair_open(&pass->context, plan));
}

/* An event that steps back may come that much later than its time. */
static bool is_past_window(const struct pass *pass)
{
    return merge_time(pass->merge) - pass->source.step_back > pass->until;
}

/* The merging thread ends once it is past the window, so that how far reading gets does not depend on
 * threads. */
static bool fill_batch(void *user, unsigned slot)
{
    struct pass *pass = user;
    pass->merged_all = !merge_next(pass->merge, &pass->batches[slot]);
    pass->merged += pass->batches[slot].count;
    far_times_note(&pass->far_times, &pass->batches[slot]);
    pass->reached = MAX(pass->reached, merge_time(pass->merge));
    return !pass->merged_all && !is_past_window(pass);
}

void pass_start(struct pass *pass, bool threads)
{
    struct pool *pool = threads ? pass->job->files->pool : NULL;
    if (pool) {
        pool_leave_cores(pool, 2); /* For the merge and for the stages. */
        read_ahead_open(&pass->source);
    }
    pass->merge = merge_open(&pass->source);
    pass->feed = pool ? feed_open(fill_batch, pass, true) : NULL;
}

static void stop_merging_thread(struct pass *pass)
{
    if (!pass->feed)
        return;
    feed_close(pass->feed);
    pass->feed = NULL;
    pool_leave_cores(pass->job->files->pool, 1);
}

void pass_suspend(struct pass *pass)
{
    stop_merging_thread(pass);
    read_ahead_close(&pass->source);
    if (pass->merge)
        merge_close(pass->merge);
    pass->merge = NULL;
}

static void take(struct pass *pass, struct events *batch)
{
    if (batch->count)
        pass->first->take(pass->first, batch);
}

/* Whether nothing that is still to come can lie in the window, as far as can be told. */
static bool may_stop(struct pass *pass)
{
    if (pass->merged_all || !is_past_window(pass) || merge_time(pass->merge) <= pass->hidden_until)
        return false;
    bool missing = false;
    for (struct stage *stage = pass->first; stage; stage = stage->next) {
        if (stage->holds && stage->holds(stage, pass->until))
            return false;
        missing |= stage->misses && stage->misses(stage, pass->from, pass->until);
    }
    pass->merged_by_until = pass->merged_by_until ? pass->merged_by_until : pass->merged;
    if (missing && pass->merged - pass->merged_by_until < LOOK_PAST_WINDOW)
        return false;
    if ((pass->hidden_until = merge_hides_until(pass->merge, pass->until)) >= 0)
        return false;
    diagnostics_flaw(&pass->diagnostics, &flaw_window_lacks_sends, missing);
    return true;
}

bool pass_step(struct pass *pass)
{
    if (pass->abandoned || pass->stopped || pass->diagnostics.refusal || (!pass->feed && pass->merged_all))
        return false;
    while (pass->feed && !feed_is_ready(pass->feed) && pool_help(pass->job->files->pool))
        continue;
    int slot = pass->feed ? feed_next(pass->feed) : 0;
    if (!pass->feed)
        fill_batch(pass, 0);
    if (slot >= 0)
        take(pass, &pass->batches[slot]);
    else
        stop_merging_thread(pass);
    pass->stopped = !pass->feed && may_stop(pass);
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
    stop_merging_thread(pass);
    bool failed = pass->abandoned || pass->diagnostics.refusal || pass->reading.diagnostics->refusal;
    pass->context.read_until = pass->stopped ? pass->until : failed ? -1 : INT64_MAX;
    struct events *batch = &pass->batches[0];
    batch->count = 0;
    events_add(batch, EVENT_END, 0, 0, NONE);
    take(pass, batch);
    if (pass->stopped)
        show_which_timelines_go_on(pass, batch);
    pass_suspend(pass);
    for (struct stage *stage = pass->first; stage; stage = stage->next)
        if (stage->finish)
            stage->finish(stage);
    close_reader(pass);
    report_lost_files(&pass->reading, pass->context.settings, pass->context.read_until == INT64_MAX);
    if (pass->context.read_until == INT64_MAX)
        far_times_report(&pass->far_times, &pass->diagnostics);
    attribute_store_check(pass->context.defs->attributes, &pass->diagnostics);
    diagnostics_absorb(pass->reading.diagnostics, &pass->diagnostics);
}

void pass_run(struct pass *pass)
{
    for (pass_start(pass, true); pass_step(pass);)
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
    for (size_t i = 0; i < FEED_SLOTS; i++)
        events_free(&pass->batches[i]);
    source_free(&pass->source);
    free(pass->context.track_ends);
    free(pass->reading.streams);
    *pass = (struct pass){0};
}
