/* --format html: one page that holds its style, its scripts and the trace's figures. */
#include <inttypes.h>

#include "common/figures/diagnostic_lines.h"
#include "common/figures/span.h"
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
    struct stats *stats;
    struct chart *chart;
    struct plain_names plain;
    struct matrix between_ranks, within_ranks;
};

static void *html_open(struct writing *writing)
{
    struct html *html = mem_zeroed(1, sizeof *html);
    html->plain = (struct plain_names){.defs = writing->defs, .layout = writing->layout};
    struct track_list list = track_list_of(writing->layout, &html->plain);
    html->writing = writing;
    html->stats = stats_open(writing->defs, writing->layout);
    html->chart = chart_open(writing->defs, &list, writing->layout->containers[0].start);
    for (const struct member *member = list.members; member < list.members + list.count; member++) {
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

static void html_write(void *writer, const struct event *events, size_t count)
{
    struct html *html = writer;
    stats_add(html->stats, events, count);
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

static void put_diagnostics(struct output *output, const struct diagnostics *diagnostics)
{
    struct diagnostic_lines text = diagnostic_lines_of(diagnostics);
    output_text(output, ",\n\"flaws\":[");
    for (size_t i = 0; i < text.count; i++)
        json_text(output, json_comma(i), text.lines[i], LINE_BYTES);
    output_text(output, "]");
    diagnostic_lines_free(&text);
}

static void put_overview(struct output *output, const struct html *html, const struct track_list *list)
{
    struct span span = span_of(html->writing);
    json_text(output, "\"tool\":", html->writing->tool, LINE_BYTES);
    output_printf(output, ",\"origin\":\"%" PRId64 "\",\"rebased\":\"%" PRId64 "\"", span.start,
                  html->writing->rebased);
    json_exact(output, ",\"span\":", (uint64_t)(span.end - span.start));
    json_whole(output, ",\"ranks\":", list->ranks);
    json_whole(output, ",\"timelines\":", list->timelines);
    json_whole(output, ",\"devices\":", list->devices);
    json_whole(output, ",\"stateCount\":", html->stats->states);
    json_whole(output, ",\"exactCount\":", DURATIONS_EXACT);
}

static void put_page(struct output *output, struct html *html)
{
    struct track_list list = track_list_of(html->writing->layout, &html->plain);
    struct profile profile = profile_of(html->stats, LISTED_STATES, &html->plain);
    bool by_rank = html->between_ranks.count;
    page_begin(output);
    put_overview(output, html, &list);
    put_comment(output, html->writing->comment);
    put_diagnostics(output, html->writing->diagnostics);
    page_put_states(output, &profile);
    page_put_traffic(output, html->stats);
    page_put_balance(output, html->stats, &list);
    page_put_matrix(output, by_rank ? &html->between_ranks : &html->within_ranks, by_rank, &list);
    page_put_chart(output, html->chart, html->stats, &profile, &list);
    page_end(output);
    profile_free(&profile);
    track_list_free(&list);
}

static void html_close(void *writer)
{
    struct html *html = writer;
    stats_finish(html->stats);
    put_page(html->writing->output, html);

    matrix_free(&html->between_ranks);
    matrix_free(&html->within_ranks);
    chart_close(html->chart);
    stats_close(html->stats);
    plain_names_free(&html->plain);
    free(html);
}

const struct writer html_writer = {
    .name = "html",
    .suffixes = {".html", ".htm"},
    .comments = true,
    .open = html_open,
    .write = html_write,
    .close = html_close,
};
