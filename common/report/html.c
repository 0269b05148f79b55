/* --format html: one page that holds its style, its scripts and the trace's figures. */
#include <inttypes.h>

#include "common/report/findings.h"
#include "common/report/json.h"
#include "common/report/page.h"
#include "common/report/span.h"
#include "common/report/text.h"
#include "common/write/writer.h"

enum {
    LISTED_STATES = 1000,
    COMMENT_LINES = 100,
    LINE_BYTES = 500
};

struct html {
    struct writing *writing;
    struct stats *stats;
    struct chart *chart;
    struct matrix between_ranks, within_ranks;
};

static void *html_open(struct writing *writing)
{
    struct html *html = mem_zeroed(1, sizeof *html);
    struct roster roster = roster_of(writing->layout);
    html->writing = writing;
    html->stats = stats_open(writing->defs, writing->layout);
    html->chart = chart_open(writing->defs, &roster, writing->layout->containers[0].start);
    for (const struct member *member = roster.members; member < roster.members + roster.count; member++) {
        matrix_place(&html->between_ranks, member->process);
        if (member->timeline)
            matrix_place(&html->within_ranks, member->track);
    }
    roster_free(&roster);
    return html;
}

static void add_link(struct html *html, const struct event *link)
{
    const struct track *from = track_at(html->writing->defs, link->track);
    const struct track *to = track_at(html->writing->defs, link->id);
    uint64_t bytes = link->flags & FLAG_SIZE ? link->size : 0;
    if (link->link == LINK_COPY || link->link == LINK_TASK || link->link == LINK_FORK)
        matrix_add(&html->within_ranks, from->owner, to->owner, bytes);
    else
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

static void put_findings(struct output *output, const struct report *report)
{
    struct findings findings = findings_of(report);
    output_text(output, ",\n\"flaws\":[");
    for (size_t i = 0; i < findings.count; i++)
        json_text(output, json_comma(i), findings.lines[i], LINE_BYTES);
    output_text(output, "]");
    findings_free(&findings);
}

static void put_overview(struct output *output, const struct html *html, const struct roster *roster)
{
    struct span span = span_of(html->writing);
    json_text(output, "\"tool\":", html->writing->tool, LINE_BYTES);
    output_printf(output, ",\"origin\":\"%" PRId64 "\",\"rebased\":\"%" PRId64 "\"", span.start,
                  html->writing->rebased);
    json_exact(output, ",\"span\":", (uint64_t)(span.end - span.start));
    json_whole(output, ",\"ranks\":", roster->ranks);
    json_whole(output, ",\"timelines\":", roster->timelines);
    json_whole(output, ",\"devices\":", roster->devices);
    json_whole(output, ",\"stateCount\":", html->stats->states);
    json_whole(output, ",\"exactCount\":", DURATIONS_EXACT);
}

static void put_page(struct output *output, struct html *html)
{
    struct roster roster = roster_of(html->writing->layout);
    struct profile profile = profile_of(html->stats, LISTED_STATES);
    bool by_rank = html->between_ranks.count;
    page_begin(output);
    put_overview(output, html, &roster);
    put_comment(output, html->writing->comment);
    put_findings(output, html->writing->report);
    page_put_states(output, &profile);
    page_put_traffic(output, html->stats);
    page_put_balance(output, html->stats, &roster);
    page_put_matrix(output, by_rank ? &html->between_ranks : &html->within_ranks, by_rank, &roster);
    page_put_chart(output, html->chart, &profile, &roster);
    page_end(output);
    profile_free(&profile);
    roster_free(&roster);
}

static void html_close(void *writer)
{
    struct html *html = writer;
    put_page(html->writing->output, html);

    matrix_free(&html->between_ranks);
    matrix_free(&html->within_ranks);
    chart_close(html->chart);
    stats_close(html->stats);
    free(html);
}

const struct writer html_writer = {html_open, html_write, html_close};
