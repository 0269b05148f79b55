#include "common/baseline/baseline.h"

#include <string.h>

#include "common/baseline/saved_report.h"
#include "common/figures/figures.h"
#include "common/run/detect.h"

/* The two writers here have the baseline for their `place`. */
static void *totals_open(struct writing *writing)
{
    return figures_open(writing, (struct figures_plan){.listed_states = 1});
}

static void totals_close(void *writer)
{
    struct figures *figures = writer;
    figures_finish(figures);
    figures_fill_totals(figures, &((struct baseline *)figures->writing->place)->totals);
    figures_close(figures);
}

static const struct writer totals_writer = {
    .totals_only = true,
    .needs = FIGURES_NEEDS,
    .open = totals_open,
    .preview = figures_preview,
    .write = figures_add,
    .close = totals_close,
};

static void *timer_open(struct writing *writing)
{
    return writing;
}

static void timer_write(void *writer, const struct event *events, size_t count)
{
    (void)writer;
    (void)events;
    (void)count;
}

static void timer_close(void *writer)
{
    const struct writing *writing = writer;
    struct baseline *baseline = writing->place;
    baseline->time = writing->end - writing->layout->containers[0].start;
    baseline->timed = true;
}

static const struct writer timer_writer = {
    .totals_only = true, .open = timer_open, .write = timer_write, .close = timer_close};

struct job_output baseline_timer(struct baseline *baseline)
{
    return (struct job_output){&timer_writer, .place = baseline};
}

static void note_on_baseline(void *user, const char *text)
{
    job_note(user, "baseline: %s", text);
}

static void read_trace(struct baseline *baseline, const struct job *job, const struct format *format)
{
    void *defaults = format == job->format ? NULL : mem_zeroed(1, format->options_size);
    const struct job_output output = {&totals_writer, .place = baseline};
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

static void read_either(struct baseline *baseline, const struct job *job, const struct registry *registry)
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
    else if (diagnostics_any_flaw(found))
        job_note(job, "warning: the baseline has flaws; topaje --dummy %s lists them",
                 job->settings->baseline);
}

void baseline_load(struct baseline *baseline, struct job *job, const struct registry *registry)
{
    struct diagnostics found = {0}, *diagnostics = job->files->diagnostics;
    struct run_totals *totals = &baseline->totals;
    totals->name = job->settings->baseline;
    totals->selection = "";
    job->baseline = totals;
    job->files->diagnostics = &found;
    read_either(baseline, job, registry);
    job->files->diagnostics = diagnostics;
    pass_on_trouble(job, &found);
    diagnostics_free(&found);
    if (!diagnostics->refusal && strcmp(totals->selection, settings_selection(job->settings)) != 0)
        job_note(job, "warning: the baseline was saved with another selection (%s), and is compared as it is",
                 *totals->selection ? totals->selection : "the whole trace");
}

bool baseline_exceeded(const struct baseline *baseline, const struct settings *settings)
{
    __int128_t excess = baseline->time - baseline->totals.time;
    return baseline->timed && settings->fail_above.text &&
           excess * PERCENTAGE_WHOLE > (__int128_t)baseline->totals.time * settings->fail_above.parts;
}

char *baseline_verdict(const struct baseline *baseline, const struct settings *settings)
{
    int64_t before = baseline->totals.time;
    bool exceeded = baseline_exceeded(baseline, settings);
    return mem_printf(
        "the run takes %s s and the baseline %s s (%s)%s%s", figure_seconds(baseline->time, 9).text,
        figure_seconds(before, 9).text, figure_change((uint64_t)before, (uint64_t)baseline->time).text,
        exceeded ? ", which fails --fail-above " : "", exceeded ? settings->fail_above.text : "");
}

void baseline_free(struct baseline *baseline)
{
    run_totals_free(&baseline->totals);
}
