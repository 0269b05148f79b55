/* --format json: a trace's figures for scripts. docs/report.schema.json describes every member. */
#include "common/figures/diagnostic_lines.h"
#include "common/write/json/members.h"

static void emit_overview(struct emitter *json, const struct figures *figures)
{
    emit_text(json, "format", REPORT_FORMAT);
    emit_whole(json, "version", REPORT_VERSION);
    emit_text(json, "tool", figures->writing->tool);
    emit_text(json, "comment", figures->writing->comment);
    emit_text(json, "selection", settings_selection(figures->writing->settings));
    emit_row(json, "span");
    emit_seconds(json, "seconds", figures->end - figures->start);
    emit_seconds(json, "start", figures->start);
    emit_seconds(json, "end", figures->end);
    emit_end(json);
    emit_text(json, "run_time_unknown", figures->totals.time_unknown);
    emit_text(json, "containers_ended", endings_keys[figures->totals.endings]);
    emit_row(json, "counts");
    emit_whole(json, "ranks", figures->tracks.ranks);
    emit_whole(json, "timelines", figures->tracks.timelines);
    emit_whole(json, "gpu_timelines", figures->tracks.devices);
    emit_whole(json, "states", figures->stats->states);
    emit_whole(json, "events", figures->stats->instants);
    emit_whole(json, "counter_samples", figures->stats->samples);
    emit_end(json);
}

static void emit_flaws(struct emitter *json, const char *key, const struct diagnostics *diagnostics,
                       bool harmless)
{
    emit_array(json, key);
    for (size_t i = 0; i < diagnostics->flaw_count; i++) {
        const struct flaw *flaw = &diagnostics->flaws[i];
        if (flaw->kind->harmless != harmless)
            continue;
        emit_row(json, NULL);
        emit_text(json, "what", flaw->kind->what);
        emit_text(json, "name", *flaw->name ? flaw_name_without_folders(flaw) : NULL);
        emit_whole(json, "count", flaw->count);
        emit_text(json, "advice", flaw->kind->advice);
        emit_end(json);
    }
    emit_end(json);
}

static void emit_diagnostics(struct emitter *json, const struct diagnostics *diagnostics)
{
    emit_flaws(json, "flaws", diagnostics, false);
    emit_flaws(json, "notes", diagnostics, true);
    emit_object(json, "damage");
    emit_whole(json, "count", diagnostics->damage_count);
    emit_array(json, "messages");
    for (size_t i = 0; i < MIN(diagnostics->damage_count, DIAGNOSTICS_MESSAGES); i++)
        emit_text(json, NULL, message_without_folders(diagnostics->messages[i]));
    emit_end(json);
    emit_text(json, "stopped_early",
              diagnostics->refusal ? message_without_folders(diagnostics->refusal) : NULL);
    emit_end(json);
}

static void *json_open(struct writing *writing)
{
    return figures_open(writing, (struct figures_plan){.pairs = true, .listed_states = SIZE_MAX});
}

static void json_close(void *writer)
{
    struct figures *figures = writer;
    struct emitter json = {.output = figures->writing->output};
    figures_finish(figures);
    emit_object(&json, NULL);
    emit_overview(&json, figures);
    emit_diagnostics(&json, figures->writing->diagnostics);
    emit_analysis(&json, figures->writing);
    if (figures->comparison)
        emit_comparison(&json, figures->comparison);
    emit_scaling(&json, &figures->scaling);
    emit_states(&json, figures);
    struct path_tree paths = path_tree_of(&figures->stats->paths, SIZE_MAX, figures->writing->baseline);
    emit_call_paths(&json, &paths);
    path_tree_free(&paths);
    emit_ranks(&json, figures);
    emit_messages(&json, figures);
    emit_collectives(&json, figures);
    emit_containers(&json, figures);
    emit_matrix(&json, figures);
    emit_end(&json);
    figures_close(figures);
}

const struct writer json_writer = {
    .name = "json",
    .suffixes = {".json"},
    .comments = true,
    .totals_only = true,
    .compares = true,
    .needs = FIGURES_NEEDS,
    .open = json_open,
    .preview = figures_preview,
    .write = figures_add,
    .close = json_close,
};
