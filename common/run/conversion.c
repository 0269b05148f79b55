#include "common/run/conversion.h"

#include "common/account/accounting.h"
#include "common/analyse/analyse.h"
#include "common/io/output.h"
#include "common/run/choose_window.h"
#include "common/run/first_reading.h"
#include "common/run/fix_clocks.h"
#include "common/run/named_window.h"
#include "common/run/outputs.h"
#include "common/run/use_index.h"
#include "common/select/select.h"

enum {
    CALLS_HELD_PER_PROCESS = 256,
    CALLS_HELD_PROCESSES = 1 << 14,
    LEAST_PREVIEW = 100000000, /* Nanoseconds. */
};

static void open_defs_and_fix_clocks(struct conversion *conversion)
{
    const struct job *job = &conversion->job;
    if (job->settings->fix_clocks) {
        conversion->defs = defs_open(job->files->diagnostics, job->settings->normalize_mpi);
        if (fix_clocks(job, conversion->defs, &conversion->correction)) {
            conversion->retiming = (struct retiming){correction_apply, &conversion->correction};
            return;
        }
        defs_close(conversion->defs); /* Afresh, for the very bytes of a run without the option. */
    }
    conversion->defs = defs_open(job->files->diagnostics, job->settings->normalize_mpi);
}

/* A trace that declares its containers may have none that is plainly a rank. */
static void check_ranks(const struct job *job, const struct defs *defs)
{
    if (defs->processes.count || job->files->diagnostics->refusal)
        return;
    if (job->settings->ranks.count)
        diagnostics_usage(job->files->diagnostics,
                          "--ranks: this trace has no ranks; choose by name, with --containers");
    else if (job->settings->fix_clocks)
        job_note(job, "this trace has no ranks, so --fix-clocks changes nothing");
}

/* A first reading sees the times that the conversion will. */
static struct first_reading first_reading_for(const struct conversion *conversion)
{
    return (struct first_reading){&conversion->job, conversion->retiming.apply ? conversion->defs : NULL,
                                  .retiming = conversion->retiming,
                                  .needs = conversion->plan.needs & NEED_VERBATIM};
}

/* How far reading goes for the writers that look past the window: as far again as the window is long. */
static int64_t find_preview_end(const struct plan *plan, const struct time_window *window, int64_t first)
{
    if (plan->analyses)
        return INT64_MAX;
    if (!plan->looks_past_window)
        return window->to;
    __int128_t length = (__int128_t)window->to - MAX(window->from, first);
    return (int64_t)MIN(window->to + MAX(length, LEAST_PREVIEW), INT64_MAX);
}

/* Completes the plan, and learns the trace's tracks and its end, from the index as far as it can. */
static void survey_trace(struct conversion *conversion)
{
    struct plan *plan = &conversion->plan;
    struct pass *pass = &conversion->pass;
    struct index_use *index =
        plan->may_use_index && !conversion->retiming.apply ? index_use_open(pass) : NULL;
    plan_for_trace(plan, &conversion->job, &pass->reading, index ? &index->trace : NULL);
    if (index && plan->from_checkpoint)
        index_load_survey(conversion->index = index);
    else
        source_survey(&pass->source, NULL);
    conversion->trace_end = index ? index->trace.end : -1;
    if (!index && plan->needs_span && any_stream_is_ordered(&pass->reading) &&
        !pass->reading.diagnostics->refusal)
        conversion->trace_end = first_reading_find_end(first_reading_for(conversion));
    if (!plan->from_checkpoint)
        index_use_close(index);
}

/* False if there is nothing to convert. */
static bool open_trace(struct conversion *conversion)
{
    const struct job *job = &conversion->job;
    struct source *source = &conversion->pass.source;
    if (!pass_open(&conversion->pass, job, conversion->defs, conversion->plan.needs))
        return false;
    source->ranks = conversion->plan.ranks;
    source->retiming = conversion->retiming;
    source_peek(source);
    survey_trace(conversion);
    check_ranks(job, conversion->defs);
    conversion->window = choose_window(job, source, conversion->trace_end);
    conversion->window.preview_end = find_preview_end(&conversion->plan, &conversion->window, source->first);
    return !job->files->diagnostics->refusal;
}

static bool list_instead(const struct job *job, void *reader)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        mem_exhausted();
    bool listed = job->format->list(reader, stream);
    if (fclose(stream))
        mem_exhausted();
    for (size_t i = 0; listed && i < job->output_count; i++)
        if (job->outputs[i].output)
            output_bytes(job->outputs[i].output, text, size);
    free(text);
    return listed;
}

static void add_analysis(struct conversion *conversion)
{
    struct pass *pass = &conversion->pass;
    size_t processes = MIN(conversion->defs->processes.count, CALLS_HELD_PROCESSES);
    struct analyse_plan plan = {conversion->window, MAX(LIMIT_CALLS_HELD, CALLS_HELD_PER_PROCESS * processes),
                                LIMIT_HALVES_HELD,
                                MAX(LIMIT_CALLS_HELD / 8, CALLS_HELD_PER_PROCESS / 2 * processes),
                                .tracks = conversion->plan.analyses_tracks};
    pass_add_stage(pass, analyse_open(&pass->context, plan));
    pass->context.analysis = analyse_results(pass->last);
    pass_add_stage(pass, accounting_open(&pass->context, conversion->window, &conversion->job.hostfile));
    pass->context.account = accounting_results(pass->last);
}

static void add_stages(struct conversion *conversion)
{
    struct pass *pass = &conversion->pass;
    pass_add_common_stages(pass, conversion->plan.pairs_links);
    if (conversion->retiming.apply)
        pass_add_stage(pass, correction_open_stage(conversion->defs));
    if (conversion->plan.analyses)
        add_analysis(conversion);
    conversion->select = select_open(&pass->context, conversion->window, &conversion->job.hostfile);
    conversion->outputs = outputs_open(pass, conversion->select, conversion->window);
    outputs_add_preview(conversion->outputs);
    if (conversion->plan.selects)
        pass_add_stage(pass, conversion->select);
    pass_add_stage(pass, conversion->outputs);
}

struct conversion *conversion_prepare(const struct job *job)
{
    struct conversion *conversion = mem_zeroed(1, sizeof *conversion);
    conversion->job = *job;
    conversion->settings = *job->settings;
    conversion->job.settings = &conversion->settings;
    open_defs_and_fix_clocks(conversion);
    conversion->plan = plan_for_job(&conversion->job);
    if (conversion->plan.finds_window)
        find_named_window(first_reading_for(conversion), &conversion->settings);
    if (!open_trace(conversion) || (job->format->list && list_instead(job, conversion->pass.source.reader)))
        return conversion;
    add_stages(conversion);
    if (conversion->index)
        index_load_definitions(conversion->index);
    return conversion;
}

void conversion_start(struct conversion *conversion)
{
    if (!conversion->outputs)
        return;
    conversion->pass.from = conversion->window.from;
    if (!conversion->plan.reads_to_end)
        conversion->pass.until = time_to_read_until(&conversion->settings, conversion->window.preview_end);
    if (conversion->index)
        index_start_window(conversion->index,
                           index_checkpoint_before(conversion->index, conversion->window.from));
    pass_start(&conversion->pass, true);
}

/* Tells the user of an empty output, which is probably a slip in the options. */
static void note_emptiness(const struct conversion *conversion)
{
    const struct settings *settings = &conversion->settings;
    bool chosen = settings->ranks.count || settings->containers.count || settings->match.count ||
                  (settings->to.unit && !settings->before_to);
    if (conversion->window.from > conversion->pass.context.end)
        job_note(&conversion->job, "the window starts after the trace's end, so the output is empty");
    else if (chosen && conversion->plan.selects && !select_kept_a_state(conversion->select) &&
             !settings->no_states)
        job_note(&conversion->job, "the selection keeps no state");
}

bool conversion_step(struct conversion *conversion)
{
    if (!conversion->outputs)
        return false;
    if (pass_step(&conversion->pass))
        return true;
    pass_finish(&conversion->pass);
    if (!conversion->job.files->diagnostics->refusal)
        note_emptiness(conversion);
    outputs_close_writers(conversion->outputs);
    conversion->outputs = NULL;
    return false;
}

bool conversion_close(struct conversion *conversion)
{
    conversion->pass.abandoned = true;
    conversion_step(conversion);
    bool any = conversion->pass.source.events > 0;
    pass_free(&conversion->pass);
    if (conversion->select && !conversion->plan.selects)
        conversion->select->close(conversion->select);
    index_use_close(conversion->index);
    defs_close(conversion->defs);
    correction_free(&conversion->correction);
    free(conversion);
    return any;
}
