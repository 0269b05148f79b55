#include "common/run/plan.h"

#include <string.h>

/*
 * Without an index, the merge and the stages keep two cores busy. Spans side by side cost about a third more
 * CPU time, so they gain only where they can use clearly more cores than that.
 */
enum {
    FEWEST_CORES_FOR_SPANS = 4
};

static bool is_inner_share(struct moment moment)
{
    return moment.unit == MOMENT_SHARE && moment.amount > 0 && moment.amount < moment.whole;
}

struct plan plan_for_job(const struct job *job)
{
    const struct settings *settings = job->settings;
    struct plan plan = {
        .needs = settings->analyse ? NEED_COLLECTIVES | NEED_POSTINGS | NEED_SITES : 0,
        .ranks = settings->ranks.count && !settings->analyse ? &settings->ranks : NULL,
        .needs_span =
            is_inner_share(settings->from) || is_inner_share(settings->to) || settings->shard.parts > 1,
        .may_use_index = !settings->no_index && !settings->analyse,
        .pairs_links = !settings->no_links || settings->analyse,
        .analyses = settings->analyse,
        .reads_to_end = settings_have_gate(settings),
        .finds_window = settings->during.count > 0,
    };
    for (size_t i = 0; i < job->output_count; i++) {
        const struct writer *writer = job->outputs[i].writer;
        plan.needs |= writer->needs;
        plan.analyses_tracks |= !writer->totals_only;
        plan.looks_past_window |= writer->looks_past_window;
    }
    return plan;
}

/* --no-links is left to the pairing, unless the analysis needs the links first. */
static bool settings_select(const struct settings *s)
{
    return s->from.unit || s->to.unit || s->rebase || s->ranks.count || s->containers.count || s->no_states ||
           (s->no_links && s->analyse) || s->no_counters || s->no_events || s->only_mpi || s->match.count ||
           s->exclude.count || s->max_depth || s->min_duration;
}

/* Whether this run's pass is, at each checkpoint, in the state that the index has saved. */
static bool checkpoints_fit(const struct plan *plan, const struct reading *reading,
                            const struct indexed_trace *index)
{
    if (!index->has_checkpoints || reading->diagnostics->damage_count)
        return false;
    if (plan->ranks &&
        (reading->stream_count > 1 || reading->streams[0].process != NONE || index->has_halves))
        return false;
    return !(plan->needs & ~(unsigned)(INDEXED_NEEDS | (index->late_states ? 0 : NEED_COLLECTIVES)));
}

/* The writers that were saved in the index saw every event, and had the same containers and names. */
static bool saved_writers_fit(const struct plan *plan, const struct job *job,
                              const struct indexed_trace *index)
{
    struct key layout = describe_trace(job).layout;
    return !plan->selects && plan->pairs_links && !memcmp(&layout, &index->layout, sizeof layout);
}

/* A gzipped file can only be read from its start, so each span would unpack all that comes before it. */
static bool spans_gain(const struct job *job)
{
    return job->settings->jobs >= FEWEST_CORES_FOR_SPANS && !job->settings->shard.parts &&
           !job->settings->max_size.text && job->output_count == 1 && job->outputs[0].writer->snapshot &&
           !job->files->seen_compressed;
}

/* Whether the index spares any reading: the survey of a file in any order, or what lies before a window. */
static bool index_spares_reading(const struct settings *settings, const struct reading *reading)
{
    bool surveyed = false;
    for (size_t i = 0; i < reading->stream_count; i++)
        surveyed |= reading->streams[i].order != STREAM_ORDERED;
    return surveyed || settings->from.unit || settings->to.unit || settings->shard.parts;
}

void plan_for_trace(struct plan *plan, const struct job *job, const struct reading *reading,
                    const struct indexed_trace *index)
{
    plan->selects = job->output_count && (settings_select(job->settings) || reading->hides);
    plan->from_checkpoint = plan->resumes_writers = false;
    plan->spans_at_once = 1;
    if (!index || !checkpoints_fit(plan, reading, index))
        return;
    bool writers_fit = saved_writers_fit(plan, job, index);
    if (writers_fit && spans_gain(job))
        plan->spans_at_once = job->settings->jobs;
    plan->from_checkpoint = plan->spans_at_once > 1 || index_spares_reading(job->settings, reading);
    plan->resumes_writers = plan->from_checkpoint && writers_fit;
}
