#include "common/baseline/baseline.h"

#include <string.h>

#include "common/baseline/saved_report.h"
#include "common/figures/text.h"
#include "common/run/detect.h"
#include "common/run/packed_files.h"

struct loading {
    const struct job *job; /* That of the run which is compared. */
    const char *path;
    char *title;
    struct gathered_run *baseline;
};

char *baseline_title(const struct settings *settings, const char *words, const char *path)
{
    return settings->baselines.count > 1 ? mem_printf("%s %s", words, path) : mem_printf("%s", words);
}

static void note_on_baseline(void *user, const char *text)
{
    const struct loading *loading = user;
    job_note(loading->job, "%s: %s", loading->title, text);
}

static void read_trace(struct loading *loading, const struct format *format)
{
    const struct job *job = loading->job;
    void *defaults = format == job->format ? NULL : mem_zeroed(1, format->options_size);
    const struct job_output output = gather_totals(loading->baseline);
    struct settings settings = *job->settings;
    settings.index_file = NULL; /* That is the index of the other trace. */
    const struct job other = {.format = format,
                              .options = defaults ? defaults : job->options,
                              .settings = &settings,
                              .inputs = &loading->path,
                              .input_count = 1,
                              .files = job->files,
                              .outputs = &output,
                              .output_count = 1,
                              .hostfile = job->hostfile,
                              .progress.user = loading,
                              .note = note_on_baseline,
                              .reader_options = defaults ? NULL : job->reader_options};
    struct diagnostics *diagnostics = job->files->diagnostics;
    bool converted = job_run(&other);
    char *advice = advise_on_packed_files(format, loading->path, diagnostics);
    if (advice)
        note_on_baseline(loading, advice);
    free(advice);
    if (!converted && !diagnostics->refusal)
        diagnostics_refuse(diagnostics, "%s",
                           diagnostics->damage_count ? diagnostics->messages[0] : "the trace is empty");
    if (defaults && format->free_options)
        format->free_options(defaults);
    free(defaults);
}

static void read_either(struct loading *loading, const struct registry *registry)
{
    struct files *files = loading->job->files;
    const struct format *format;
    if (looks_like_json(files, loading->path) && !format_by_content(registry, files, loading->path))
        read_saved_report(files, loading->path, &loading->baseline->totals, loading->baseline->pairs);
    else if ((format = detect_format(registry, files, loading->path, loading->job->format)))
        read_trace(loading, format);
    else
        refuse_unknown_input(registry, files, loading->path);
}

/* A baseline that lacks a part would make any comparison wrong. */
static void pass_on_trouble(const struct loading *loading, const struct diagnostics *found)
{
    const struct job *job = loading->job;
    struct diagnostics *diagnostics = job->files->diagnostics;
    if (found->refusal)
        (found->usage ? diagnostics_usage : diagnostics_refuse)(diagnostics, "%s: %s", loading->title,
                                                                found->refusal);
    else if (found->damage_count && (!job->settings->ignore_errors || job->settings->strict))
        diagnostics_refuse(diagnostics, "%s: %s", loading->title, found->messages[0]);
    else if (found->damage_count)
        job_note(job, "warning: %s: %s", loading->title, found->messages[0]);
}

static void warn_about_baseline(const struct loading *loading)
{
    const struct job *job = loading->job;
    const struct run_totals *totals = &loading->baseline->totals;
    for (size_t i = 0; i < totals->flaws.count; i++)
        job_note(job, "warning: %s: %s: %s", loading->title, totals->flaws.items[i].name,
                 show_whole(totals->flaws.items[i].count).text);
    if (strcmp(totals->selection, settings_selection(job->settings)) != 0)
        job_note(job, "warning: the %s was saved with another selection (%s), and %s", loading->title,
                 *totals->selection ? totals->selection : "the whole trace",
                 job->settings->fail_on_change ? "--fail-on-change applies only the filters by name to it"
                                               : "is compared as it is");
}

static void load_one(struct gathered_run *baseline, const char *path, const struct job *job,
                     const struct registry *registry)
{
    struct loading loading = {job, path, baseline_title(job->settings, "baseline", path), baseline};
    struct diagnostics found = {0}, *diagnostics = job->files->diagnostics;
    *baseline = gathered_run_open(job);
    job->files->diagnostics = &found;
    read_either(&loading, registry);
    job->files->diagnostics = diagnostics;
    baseline->totals.name = path;
    pass_on_trouble(&loading, &found);
    if (!diagnostics->refusal)
        warn_about_baseline(&loading);
    diagnostics_free(&found);
    free(loading.title);
}

struct gathered_run *baselines_load(struct job *job, struct gathered_run *run,
                                    const struct registry *registry)
{
    const struct path_list *paths = &job->settings->baselines;
    struct gathered_run *baselines = mem_zeroed(paths->count, sizeof *baselines);
    for (size_t i = 0; i < paths->count && !job->files->diagnostics->refusal; i++) {
        load_one(&baselines[i], paths->items[i], job, registry);
        *(i ? &baselines[i - 1].totals.next : &run->baselines) = &baselines[i].totals;
    }
    job->baseline = run->baselines;
    return baselines;
}

void baselines_free(struct gathered_run *baselines, const struct settings *settings)
{
    for (size_t i = 0; baselines && i < settings->baselines.count; i++)
        gathered_run_free(&baselines[i]);
    free(baselines);
}
