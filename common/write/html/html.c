/* --format html: one page that holds its style, its scripts and the trace's figures. */
#include "common/figures/diagnostic_lines.h"
#include "common/write/html/page.h"
#include "common/write/html/trace_name.h"

enum {
    COMMENT_LINES = 100,
    LINE_BYTES = 500,
    OPTION_BYTES = 4000,
};

static void *html_open(struct writing *writing)
{
    struct page *page = mem_zeroed(1, sizeof *page);
    struct track_list list = track_list_of(writing->layout, NULL);
    page->writing = writing;
    page->figures = figures_open(writing, (struct figures_plan){.pairs = true, .listed_states = PAGE_ROWS});
    page->figures->stats->with_histograms = true;
    page->counters.defs = writing->defs;
    page->counters.origin = writing->layout->containers[0].start;
    page->chart = chart_open(writing->defs, &list, page->counters.origin);
    track_list_free(&list);
    return page;
}

static void html_preview(void *writer, const struct event *events, size_t count)
{
    struct page *page = writer;
    const struct settings *settings = page->writing->settings;
    figures_preview(page->figures, events, count);
    if (settings->from.unit || settings->to.unit)
        arrows_add_across_edge(&page->chart->arrows, page->writing, events, count);
}

static void draw(struct page *page, const struct event *events, size_t count)
{
    chart_add(page->chart, events, count);
    if (page->writing->analysis)
        close_ups_add(&page->close_ups, page->chart, events, count);
}

static void html_write(void *writer, const struct event *events, size_t count)
{
    struct page *page = writer;
    figures_add(page->figures, events, count);
    draw(page, events, count);
    if (page->chart->stride > 1 || page->chart->by_role[ROW_TIMELINE] == CHART_TIMELINES)
        set_aside_add(&page->aside, page->chart, events, count);
    for (const struct event *event = events; event < events + count; event++) {
        page->links += event->kind == EVENT_LINK;
        if (event->kind == EVENT_LINK)
            type_pairs_add(&page->by_type, page->writing->layout, event);
        else if (event->kind == EVENT_COUNTER &&
                 chart_draws_rank(page->chart, track_at(page->writing->defs, event->track)->process))
            counters_add(&page->counters, event);
    }
}

static void draw_one(void *page, const void *event)
{
    draw(page, event, 1);
}

/* However wide the trace is, the chart has the ranks that the findings and the table of imbalance name. */
static void draw_named_ranks(struct page *page)
{
    const struct analysis *analysis = page->writing->analysis;
    const struct balance *balance = &page->figures->balance;
    uint32_t named[3 * MAX_FINDINGS + 2 * BALANCE_ROWS];
    size_t count = 0;
    struct any_finding findings[MAX_FINDINGS];
    for (size_t i = analysis ? merge_findings(findings, analysis, page->writing->account) : 0; i--;) {
        named[count++] = findings[i].processes[0];
        named[count++] = findings[i].processes[1];
        if (worst_cause_of(&findings[i]) != findings[i].processes[0])
            named[count++] = worst_cause_of(&findings[i]);
    }
    for (size_t i = 0; i < balance->count; i++) {
        named[count++] = balance->rows[i].least_on->process;
        named[count++] = balance->rows[i].most_on->process;
    }
    if (!page->aside.marks.lost && chart_add_ranks(page->chart, &page->figures->tracks, named, count))
        set_aside_play(&page->aside, draw_one, page);
}

static void put_comment(struct emitter *json, const char *comment)
{
    const char *line;
    emit_array(json, "comment");
    for (size_t i = 0, length; i <= COMMENT_LINES && text_next_line(&comment, &line, &length); i++) {
        char *copy = mem_printf("%.*s", (int)MIN(length, LINE_BYTES + 8), line);
        emit_text(json, NULL, i < COMMENT_LINES ? copy : "...");
        free(copy);
    }
    emit_end(json);
}

static void put_lines(struct emitter *json, const char *key, struct diagnostic_lines text)
{
    emit_array(json, key);
    for (size_t i = 0; i < text.count; i++)
        emit_text(json, NULL, text.lines[i]);
    emit_end(json);
    diagnostic_lines_free(&text);
}

static void put_origin(struct emitter *json, const struct writing *writing)
{
    char *name = trace_name(writing->inputs, writing->input_count, writing->usual_names);
    json->script_text_limit = OPTION_BYTES;
    emit_text(json, "options", writing->settings->shaping_options);
    json->script_text_limit = LINE_BYTES;
    emit_text(json, "name", name);
    emit_text(json, "tool", writing->tool);
    emit_text(json, "version", TOPAJE_VERSION);
    emit_bool(json, "windowed", writing->settings->from.unit || writing->settings->to.unit);
    put_comment(json, writing->comment);
    put_lines(json, "flaws", diagnostic_lines_of(writing->diagnostics));
    put_lines(json, "notes", harmless_lines_of(writing->diagnostics));
    free(name);
}

static void put_counts(struct emitter *json, const struct figures *figures)
{
    emit_integer(json, "origin", figures->start);
    emit_integer(json, "rebased", figures->writing->rebased);
    emit_integer(json, "span", figures->end - figures->start);
    emit_row(json, "counts");
    emit_whole(json, "ranks", figures->tracks.ranks);
    emit_whole(json, "timelines", figures->tracks.timelines);
    emit_whole(json, "devices", figures->tracks.devices);
    emit_whole(json, "states", figures->stats->states);
    if (figures->ranks.count)
        emit_whole(
            json, "lastRank",
            process_at(figures->writing->defs, figures->ranks.rows[figures->ranks.count - 1].process)->rank);
    emit_whole(json, "exactDurations", DURATIONS_EXACT);
    emit_end(json);
}

static void put_page(struct page *page)
{
    struct emitter json = {.output = page->writing->output};
    page_begin(json.output);
    emit_object(&json, NULL);
    put_origin(&json, page->writing);
    put_counts(&json, page->figures);
    page_put_report(&json, page);
    page_put_chart(&json, page);
    page_put_arrows(&json, page);
    page_put_histograms(&json, page);
    page_put_matrices(&json, page);
    page_put_counters(&json, page);
    emit_end(&json);
    page_end(json.output);
}

static void html_close(void *writer)
{
    struct page *page = writer;
    figures_finish(page->figures);
    counters_finish(&page->counters, page->writing->layout);
    draw_named_ranks(page);
    put_page(page);

    set_aside_free(&page->aside, page->writing->diagnostics);
    type_pairs_close(&page->by_type, page->writing->diagnostics);
    counters_free(&page->counters);
    close_ups_free(&page->close_ups, page->chart, page->writing->diagnostics);
    chart_close(page->chart);
    figures_close(page->figures);
    free(page);
}

const struct writer html_writer = {
    .name = "html",
    .suffixes = {".html", ".htm"},
    .comments = true,
    .compares = true,
    .looks_past_window = true,
    .needs = FIGURES_NEEDS,
    .open = html_open,
    .preview = html_preview,
    .write = html_write,
    .close = html_close,
};
