#include "common/baseline/baseline.h"

#include <string.h>

#include "common/baseline/saved_report.h"
#include "common/figures/text.h"
#include "common/run/detect.h"

static void note_on_baseline(void *user, const char *text)
{
    job_note(user, "baseline: %s", text);
}

static void read_trace(struct gathered_run *baseline, const struct job *job, const struct format *format)
{
    void *defaults = format == job->format ? NULL : mem_zeroed(1, format->options_size);
    const struct job_output output = gather_totals(baseline);
    struct settings settings = *job->settings;
    settings.index_file = NULL; /* That is the index of the other trace. */
    const struct job other = {.format = format,
                              .options = defaults ? defaults : job->options,
                              .settings = &settings,
                              .inputs = &job->settings->baseline,
                              .input_count = 1,
                              .files = job->files,
                              .outputs = &output,
                              .output_count = 1,
                              .progress.user = (void *)job,
                              .note = note_on_baseline,
                              .reader_options = defaults ? NULL : job->reader_options};
    struct diagnostics *diagnostics = job->files->diagnostics;
    if (!job_run(&other) && !diagnostics->refusal)
        diagnostics_refuse(diagnostics, "%s",
                           diagnostics->damage_count ? diagnostics->messages[0] : "the trace is empty");
    if (defaults && format->free_options)
        format->free_options(defaults);
    free(defaults);
}

static void read_either(struct gathered_run *baseline, const struct job *job, const struct registry *registry)
{
    const char *path = job->settings->baseline;
    const struct format *format;
    if (looks_like_json(job->files, path))
        read_saved_report(job->files, path, &baseline->totals);
    else if ((format = detect_format(registry, job->files, path, job->format)))
        read_trace(baseline, job, format);
    else
        refuse_unknown_input(registry, job->files, path);
}

/* A baseline that lacks a part would make any comparison wrong. */
static void pass_on_trouble(const struct job *job, const struct diagnostics *found)
{
    struct diagnostics *diagnostics = job->files->diagnostics;
    if (found->refusal)
        (found->usage ? diagnostics_usage : diagnostics_refuse)(diagnostics, "baseline: %s", found->refusal);
    else if (found->damage_count && (!job->settings->ignore_errors || job->settings->strict))
        diagnostics_refuse(diagnostics, "baseline: %s", found->messages[0]);
    else if (found->damage_count)
        job_note(job, "warning: baseline: %s", found->messages[0]);
}

static void warn_of_flaws(const struct job *job, const struct total_list *flaws)
{
    for (size_t i = 0; i < flaws->count; i++)
        job_note(job, "warning: baseline: %s: %s", flaws->items[i].name,
                 figure_whole(flaws->items[i].count).text);
}

void baseline_load(struct gathered_run *baseline, struct job *job, const struct registry *registry)
{
    struct diagnostics found = {0}, *diagnostics = job->files->diagnostics;
    struct run_totals *totals = &baseline->totals;
    totals->selection = "";
    job->baseline = totals;
    job->files->diagnostics = &found;
    read_either(baseline, job, registry);
    job->files->diagnostics = diagnostics;
    totals->name = job->settings->baseline;
    pass_on_trouble(job, &found);
    diagnostics_free(&found);
    if (!diagnostics->refusal)
        warn_of_flaws(job, &totals->flaws);
    if (!diagnostics->refusal && strcmp(totals->selection, settings_selection(job->settings)) != 0)
        job_note(job, "warning: the baseline was saved with another selection (%s), and is compared as it is",
                 *totals->selection ? totals->selection : "the whole trace");
}
