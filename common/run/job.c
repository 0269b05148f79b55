/* The conversion itself: the last pass, through the selection into the writers. */
#include "common/analyse/analyse.h"
#include "common/io/output.h"
#include "common/run/choose_window.h"
#include "common/run/fix_clocks.h"
#include "common/run/shards.h"
#include "common/run/use_index.h"
#include "common/select/select.h"

enum {
    CALLS_HELD_PER_PROCESS = 256,
    CALLS_HELD_PROCESSES = 1 << 14,
    LEAST_PREVIEW = 100000000, /* Nanoseconds. */
};

void job_note(const struct job *job, const char *format, ...)
{
    char text[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (job->note)
        job->note(job->progress.user, text);
}

static unsigned needs_of(const struct job *job)
{
    unsigned needs = job->settings->analyse ? NEED_COLLECTIVES | NEED_POSTINGS : 0;
    for (size_t i = 0; i < job->output_count; i++)
        needs |= job->outputs[i].writer->needs;
    return needs;
}

static void open_defs(struct conversion *conversion)
{
    const struct job *job = conversion->job;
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

/* A trace with its own tree may have no container that is plainly a rank. */
static void check_ranks(const struct job *job, const struct defs *defs)
{
    if (!defs->own_tree || defs->processes.count || job->files->diagnostics->refusal)
        return;
    if (job->settings->ranks.count)
        diagnostics_usage(job->files->diagnostics,
                          "--ranks: this trace has no ranks; choose by name, with --containers");
    else if (job->settings->fix_clocks)
        job_note(job, "this trace has no ranks, so --fix-clocks changes nothing");
}

/* Past the window by its own length, if an output looks there. The analysis reads everything. */
static int64_t find_preview_end(const struct job *job, const struct time_window *window, int64_t first)
{
    bool looks = false;
    for (size_t i = 0; i < job->output_count; i++)
        looks |= job->outputs[i].writer->looks_past_window;
    if (job->settings->analyse)
        return INT64_MAX;
    __int128_t length = (__int128_t)window->to - MAX(window->from, first);
    return looks ? (int64_t)MIN(window->to + MAX(length, LEAST_PREVIEW), INT64_MAX) : window->to;
}

/* False if there is nothing to convert. */
static bool start_source(struct conversion *conversion)
{
    const struct job *job = conversion->job;
    struct source *source = &conversion->pass.source;

    if (!pass_open(&conversion->pass, job, conversion->defs, needs_of(job)))
        return false;
    source->ranks = job->settings->ranks.count && !job->settings->analyse ? &job->settings->ranks : NULL;
    source->retiming = conversion->retiming;
    source_peek(source);
    conversion->trace_end = -1;
    if (!survey_with_index(conversion) && needs_trace_end(job->settings) && !job->files->diagnostics->refusal)
        conversion->trace_end = measure_trace_end(job, conversion->defs, conversion->retiming);
    check_ranks(job, conversion->defs);
    conversion->window = choose_window(job, source, conversion->trace_end);
    conversion->window.preview_end = find_preview_end(job, &conversion->window, source->first);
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
    const struct job *job = conversion->job;
    struct pass *pass = &conversion->pass;
    size_t processes = MIN(conversion->defs->processes.count, CALLS_HELD_PROCESSES);
    struct analyse_plan plan = {
        conversion->window, MAX(LIMIT_CALLS_HELD, CALLS_HELD_PER_PROCESS * processes), LIMIT_HALVES_HELD,
        MAX(LIMIT_CALLS_HELD / 8, CALLS_HELD_PER_PROCESS / 2 * processes), .tracks = false};
    for (size_t i = 0; i < job->output_count; i++)
        plan.tracks |= !job->outputs[i].writer->totals_only;
    pass_add_stage(pass, analyse_open(&pass->context, plan));
    pass->context.analysis = analyse_results(pass->last);
}

static void add_stages(struct conversion *conversion)
{
    const struct job *job = conversion->job;
    struct pass *pass = &conversion->pass;
    pass_add_common_stages(pass, !job->settings->no_links || job->settings->analyse);
    if (conversion->retiming.apply)
        pass_add_stage(pass, correction_open_stage(conversion->defs));
    if (job->settings->analyse)
        add_analysis(conversion);
    struct stage *select = select_open(&pass->context, conversion->window, &job->hostfile);
    conversion->outputs = outputs_open(pass, select, conversion->window);
    outputs_add_preview(conversion->outputs);
    if (job->output_count && (select_needed(job->settings) || pass->reading.hides))
        pass_add_stage(pass, conversion->select = select);
    else
        select->close(select);
    pass_add_stage(pass, conversion->outputs);
}

struct conversion *conversion_prepare(const struct job *job)
{
    struct conversion *conversion = mem_zeroed(1, sizeof *conversion);
    conversion->job = job;
    open_defs(conversion);
    if (start_source(conversion) &&
        !(job->format->list && list_instead(job, conversion->pass.source.reader))) {
        add_stages(conversion);
        if (conversion->index)
            index_load_definitions(conversion);
    }
    return conversion;
}

struct conversion *conversion_open(const struct job *job)
{
    struct conversion *conversion = conversion_prepare(job);
    if (!conversion->outputs)
        return conversion;
    conversion->pass.from = conversion->window.from;
    if (!job->settings->analyse) /* A wait in the window may be for anything that follows. */
        conversion->pass.until = time_to_read_until(job->settings, conversion->window.preview_end);
    if (conversion->index && !shards_write_in_parallel(conversion))
        index_start_window(conversion, index_checkpoint_before(conversion->index, conversion->window.from));
    pass_start(&conversion->pass, true);
    return conversion;
}

/* What is probably a slip in the options. */
static void note_emptiness(const struct conversion *conversion)
{
    const struct settings *settings = conversion->job->settings;
    bool chosen = settings->ranks.count || settings->containers.count || settings->match.count ||
                  (settings->to.unit && !settings->before_to);
    if (conversion->window.from > conversion->pass.context.end)
        job_note(conversion->job, "the window starts after the trace's end, so the output is empty");
    else if (chosen && conversion->select && !select_kept_a_state(conversion->select) && !settings->no_states)
        job_note(conversion->job, "the selection keeps no state");
}

bool conversion_step(struct conversion *conversion)
{
    if (!conversion->outputs)
        return false;
    if (pass_step(&conversion->pass))
        return true;
    pass_finish(&conversion->pass);
    if (!conversion->job->files->diagnostics->refusal)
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
    index_use_close(conversion->index);
    defs_close(conversion->defs);
    correction_free(&conversion->correction);
    free(conversion);
    return any;
}

bool job_run(const struct job *job)
{
    if (job->settings->shard.parts && job->output_count)
        return shards_write_one(job);
    struct conversion *conversion = conversion_open(job);
    while (conversion_step(conversion))
        continue;
    return conversion_close(conversion);
}
