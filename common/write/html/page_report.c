/* The figures that the page has in common with --format json, written by the same functions. */
#include "common/write/html/page.h"
#include "common/write/html/trace_name.h"
#include "common/write/json/members.h"

enum {
    FINDING_BYTES = 400, /* Also the limit of each name in the analysis. */
    ANALYSIS_NAMES = 200,
    FLAME_PATHS = 2000,
};

static void put_analysis(struct emitter *json, struct writing writing)
{
    struct analysis analysis = *writing.analysis;
    emit_whole(json, "analysed_ranks", analysis.rank_count);
    analysis.rank_count = MIN(analysis.rank_count, PAGE_RANKS);
    analysis.path.by_state.count = MIN(analysis.path.by_state.count, ANALYSIS_NAMES);
    analysis.unexplained.by_call.count = MIN(analysis.unexplained.by_call.count, ANALYSIS_NAMES);
    for (struct waits *waits = analysis.waits; waits < analysis.waits + WAIT_KINDS; waits++) {
        waits->by_call.count = MIN(waits->by_call.count, ANALYSIS_NAMES);
        waits->by_caller.count = MIN(waits->by_caller.count, ANALYSIS_NAMES);
        waits->by_site.count = MIN(waits->by_site.count, ANALYSIS_NAMES);
    }
    writing.analysis = &analysis;
    json->script_text_limit = FINDING_BYTES;
    json->timeline_limit = PAGE_RANKS;
    emit_analysis(json, &writing);
    emit_row(json, "gpu_roles");
    for (enum time_role role = 0; role < ROLES; role++)
        emit_seconds(json, role_keys[role], account_total(writing.account, role, true));
    emit_end(json);
}

/* A copy of the totals whose name has no path. The caller frees that name. */
static struct run_totals without_path(const struct run_totals *run, const struct writing *writing)
{
    struct run_totals copy = *run;
    char *own = trace_name(writing->inputs, writing->input_count, writing->usual_names);
    copy.name = run->name ? baseline_name(run->name, writing->baseline, own, writing->usual_names) : NULL;
    free(own);
    return copy;
}

static void put_scaling(struct emitter *json, const struct scaling *scaling, const struct writing *writing)
{
    struct scaling shown = {mem_zeroed(scaling->count + 1, sizeof *shown.columns), scaling->count};
    struct run_totals *runs = mem_zeroed(scaling->count + 1, sizeof *runs);
    for (size_t i = 0; i < scaling->count; i++) {
        runs[i] = without_path(scaling->columns[i].run, writing);
        shown.columns[i] = scaling->columns[i];
        shown.columns[i].run = &runs[i];
    }
    emit_scaling(json, &shown);
    emit_array(json, "scaling_selections");
    for (size_t i = 0; i < scaling->count; i++)
        emit_text(json, NULL, runs[i].selection);
    emit_end(json);
    for (size_t i = 0; i < scaling->count; i++)
        free((char *)runs[i].name);
    free(runs);
    free(shown.columns);
}

static void put_comparison(struct emitter *json, struct comparison comparison, const struct writing *writing)
{
    struct run_totals before = without_path(comparison.before, writing);
    comparison.before = &before;
    size_t listed = 0, all = 0;
    for (struct change_list *list = comparison.lists; list < comparison.lists + TOTAL_KINDS; list++) {
        all += list->count;
        list->count = MIN(list->count, PAGE_ROWS);
        listed += list->count;
    }
    page_limit_names(json, listed);
    emit_comparison(json, &comparison);
    emit_whole(json, "unlisted_changes", all - listed);
    free((char *)before.name);
}

static void put_call_paths(struct emitter *json, const struct figures *figures)
{
    struct path_tree tree = path_tree_of(&figures->stats->paths, FLAME_PATHS, figures->writing->baseline);
    page_limit_names(json, tree.count);
    emit_call_paths(json, &tree);
    emit_whole(json, "unlisted_paths", tree.unlisted);
    emit_row(json, "all_paths");
    emit_path_times(json, &tree,
                    &(struct path_row){.inclusive = tree.time, .inclusive_before = tree.time_before});
    emit_end(json);
    path_tree_free(&tree);
}

void page_put_report(struct emitter *json, const struct page *page)
{
    struct figures figures = *page->figures;
    struct stats stats = *figures.stats;
    figures.stats = &stats;
    figures.ranks.count = MIN(figures.ranks.count, PAGE_RANKS);
    stats.traffic_count = MIN(stats.traffic_count, PAGE_ROWS);

    emit_object(json, "report");
    emit_text(json, "selection", settings_selection(page->writing->settings));
    page_limit_names(json, figures.profile.count);
    emit_states(json, &figures);
    emit_whole(json, "unlisted_states", figures.profile.unlisted);
    put_call_paths(json, &figures);
    page_limit_names(json, figures.ranks.count);
    emit_ranks(json, &figures);
    page_limit_names(json, stats.traffic_count);
    emit_messages(json, &figures);
    emit_whole(json, "unlisted_messages", page->figures->stats->traffic_count - stats.traffic_count);
    emit_collectives(json, &figures);
    if (page->writing->analysis)
        put_analysis(json, *page->writing);
    if (figures.comparison)
        put_comparison(json, *figures.comparison, page->writing);
    put_scaling(json, &figures.scaling, page->writing);
    emit_end(json);
}
