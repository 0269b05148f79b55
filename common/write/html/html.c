/* --format html: one page that holds its style, its scripts and the trace's figures. */
#include <inttypes.h>

#include "common/figures/diagnostic_lines.h"
#include "common/figures/text.h"
#include "common/model/writer.h"
#include "common/write/html/json.h"
#include "common/write/html/page.h"

enum {
    LISTED_STATES = 1000,
    COMMENT_LINES = 100,
    LINE_BYTES = 500
};

struct html {
    struct writing *writing;
    struct figures *figures;
    struct chart *chart;
    struct matrix between_ranks, within_ranks;
};

static void *html_open(struct writing *writing)
{
    struct html *html = mem_zeroed(1, sizeof *html);
    html->figures =
        figures_open(writing, (struct figures_plan){.plain_names = true, .listed_states = LISTED_STATES});
    struct track_list list = track_list_of(writing->layout, html->figures->plain);
    html->writing = writing;
    html->chart = chart_open(writing->defs, &list, writing->layout->containers[0].start);
    for (const struct member *member = list.members; member < list.members + list.count; member++) {
        if (member->process != NONE)
            matrix_place(&html->between_ranks, member->process);
        if (member->timeline)
            matrix_place(&html->within_ranks, member->track);
    }
    track_list_free(&list);
    return html;
}

static void add_link(struct html *html, const struct event *link)
{
    const struct track *from = track_at(html->writing->defs, link->track);
    const struct track *to = track_at(html->writing->defs, link->link.to);
    uint64_t bytes = link->flags & FLAG_SIZE ? link->link.size : 0;
    if (value_at(html->writing->defs, link->value)->role == LINK_IS_LOCAL)
        matrix_add(&html->within_ranks, from->owner, to->owner, bytes);
    else if (from->process != NONE && to->process != NONE)
        matrix_add(&html->between_ranks, from->process, to->process, bytes);
}

static void html_preview(void *writer, const struct event *events, size_t count)
{
    figures_preview(((struct html *)writer)->figures, events, count);
}

static void html_write(void *writer, const struct event *events, size_t count)
{
    struct html *html = writer;
    figures_add(html->figures, events, count);
    chart_add(html->chart, events, count);
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == EVENT_LINK)
            add_link(html, &events[i]);
}

static void put_comment(struct output *output, const char *comment)
{
    const char *line;
    output_text(output, ",\n\"comment\":[");
    for (size_t i = 0, length; i <= COMMENT_LINES && text_next_line(&comment, &line, &length); i++) {
        char *copy = mem_printf("%.*s", (int)MIN(length, LINE_BYTES + 8), line);
        json_text(output, json_comma(i), i < COMMENT_LINES ? copy : "...", LINE_BYTES);
        free(copy);
    }
    output_text(output, "]");
}

static void put_lines(struct output *output, const char *member, struct diagnostic_lines text)
{
    output_printf(output, ",\n\"%s\":[", member);
    for (size_t i = 0; i < text.count; i++)
        json_text(output, json_comma(i), text.lines[i], LINE_BYTES);
    output_text(output, "]");
    diagnostic_lines_free(&text);
}

static void put_overview(struct output *output, const struct html *html, const struct track_list *list)
{
    const struct figures *figures = html->figures;
    json_text(output, "\"tool\":", html->writing->tool, LINE_BYTES);
    output_printf(output, ",\"origin\":\"%" PRId64 "\",\"rebased\":\"%" PRId64 "\"", figures->start,
                  html->writing->rebased);
    json_exact(output, ",\"span\":", (uint64_t)(figures->end - figures->start));
    json_whole(output, ",\"ranks\":", list->ranks);
    json_whole(output, ",\"timelines\":", list->timelines);
    json_whole(output, ",\"devices\":", list->devices);
    json_whole(output, ",\"stateCount\":", figures->stats->states);
    json_whole(output, ",\"exactCount\":", DURATIONS_EXACT);
}

static void put_page(struct output *output, struct html *html)
{
    const struct figures *figures = html->figures;
    const struct track_list *list = &figures->tracks;
    bool by_rank = html->between_ranks.count;
    page_begin(output);
    put_overview(output, html, list);
    put_comment(output, html->writing->comment);
    put_lines(output, "flaws", diagnostic_lines_of(html->writing->diagnostics));
    put_lines(output, "notes", harmless_lines_of(html->writing->diagnostics));
    page_put_states(output, &figures->profile);
    page_put_traffic(output, figures->stats);
    page_put_balance(output, figures);
    page_put_matrix(output, by_rank ? &html->between_ranks : &html->within_ranks, by_rank, list);
    page_put_chart(output, html->chart, figures->stats, &figures->profile, list);
    page_end(output);
}

static void html_close(void *writer)
{
    struct html *html = writer;
    figures_finish(html->figures);
    put_page(html->writing->output, html);

    matrix_free(&html->between_ranks);
    matrix_free(&html->within_ranks);
    chart_close(html->chart);
    figures_close(html->figures);
    free(html);
}

const struct writer html_writer = {
    .name = "html",
    .suffixes = {".html", ".htm"},
    .comments = true,
    .needs = FIGURES_NEEDS,
    .open = html_open,
    .preview = html_preview,
    .write = html_write,
    .close = html_close,
};
