#include "common/write/html/close_ups.h"

enum {
    LEAST_ROOM = 200 /* Nanoseconds. */
};

struct taped_mark {
    uint64_t time;
    uint32_t row, value;
};

struct cutting {
    struct close_ups *close_ups;
    const struct chart *chart;
};

void close_ups_add(struct close_ups *close_ups, const struct chart *chart, const struct event *events,
                   size_t count)
{
    for (const struct event *event = events; event < events + count; event++) {
        const struct chart_row *row = chart_row_of(chart, event->track);
        if (row && event->kind <= EVENT_LEAVE) {
            struct taped_mark mark = {(uint64_t)(event->time - chart->origin), (uint32_t)(row - chart->rows),
                                      event->kind == EVENT_ENTER ? event->value : NONE};
            tape_add(&close_ups->marks, &mark, sizeof mark);
        } else if (row && event->kind == EVENT_LINK && chart_row_of(chart, event->link.to)) {
            tape_add(&close_ups->links, event, sizeof *event);
        }
    }
}

/* The higher, the sooner the row is left out. */
static uint64_t burden_of(const struct close_up *close_up, const struct chart *chart, size_t row)
{
    uint32_t process = track_at(chart->defs, chart->rows[row].track)->process;
    const struct any_finding *finding = &close_up->finding;
    bool own = process == finding->processes[0] || process == finding->processes[1] ||
               (process != NONE && process == worst_cause_of(finding));
    return (uint64_t)close_up->rows[row].count << (own ? 0 : 32);
}

static void leave_out_a_row(struct close_up *close_up, const struct chart *chart)
{
    size_t worst = 0;
    for (size_t row = 1; row < chart->count; row++)
        worst = burden_of(close_up, chart, row) > burden_of(close_up, chart, worst) ? row : worst;
    close_up->marks -= close_up->rows[worst].count;
    free(close_up->rows[worst].marks);
    close_up->rows[worst] = (struct close_up_row){.left_out = true};
}

static void offer_mark(struct close_up *close_up, const struct chart *chart, const struct taped_mark *mark)
{
    struct close_up_row *row = &close_up->rows[mark->row];
    bool enters = mark->value != NONE;
    if (row->left_out)
        return;
    if (enters && (int64_t)mark->time > close_up->to) {
        row->later++;
    } else if (!enters && row->later) {
        row->later--;
    } else if (!enters && (int64_t)mark->time < close_up->from) {
        row->count--; /* The last mark is this call's start, since those inside it have gone the same way. */
        close_up->marks--;
    } else {
        GROW_TO(row->marks, row->capacity, row->count);
        row->marks[row->count++] = (struct mark){mark->time, mark->value};
        if (++close_up->marks > CLOSE_UP_MARKS)
            leave_out_a_row(close_up, chart);
    }
}

static void take_mark(void *user, const void *mark)
{
    const struct cutting *cutting = user;
    for (size_t i = 0; i < cutting->close_ups->count; i++)
        offer_mark(&cutting->close_ups->items[i], cutting->chart, mark);
}

static void take_link(void *user, const void *record)
{
    const struct cutting *cutting = user;
    const struct chart *chart = cutting->chart;
    const struct event *link = record;
    if (!chart->arrows.sorts[arrow_sort_of(chart->defs, link)].dropped)
        return;
    int64_t first = MIN(link_start(link), link_end(link)) - chart->origin, last = link->time - chart->origin;
    for (size_t i = 0; i < cutting->close_ups->count; i++) {
        struct close_up *close_up = &cutting->close_ups->items[i];
        if (first <= close_up->to && last >= close_up->from)
            arrow_list_add(&close_up->arrows, link, CLOSE_UP_ARROWS);
    }
}

static struct close_up close_up_of(const struct any_finding *finding, const struct chart *chart,
                                   int64_t rebased)
{
    int64_t from = finding->from - rebased - chart->origin, length = finding->to - finding->from;
    int64_t room = MAX(CLOSE_UP_ROOM * length, LEAST_ROOM);
    struct close_up close_up = {*finding, from - room, from + length + room,
                                .rows = mem_zeroed(chart->count, sizeof *close_up.rows)};
    for (size_t row = 0; row < chart->count; row++)
        close_up.rows[row].left_out = !chart->rows[row].bins;
    return close_up;
}

void close_ups_cut(struct close_ups *close_ups, const struct chart *chart, const struct writing *writing)
{
    struct cutting cutting = {close_ups, chart};
    bool dropped =
        chart->arrows.sorts[ARROWS_OF_MESSAGES].dropped || chart->arrows.sorts[ARROWS_OF_OTHERS].dropped;
    if (!writing->analysis || !(chart->binned || dropped))
        return;
    struct any_finding findings[MAX_FINDINGS];
    size_t count = close_ups->count = merge_findings(findings, writing->analysis, writing->account);
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        close_ups->items[i] = close_up_of(&findings[i], chart, writing->rebased);
    tape_play(&close_ups->marks, sizeof(struct taped_mark), take_mark, &cutting);
    tape_play(&close_ups->links, sizeof(struct event), take_link, &cutting);
    for (struct close_up *close_up = close_ups->items; close_up < close_ups->items + count; close_up++) {
        for (size_t row = 0; row < chart->count; row++)
            close_up->rows[row].left_out |= close_ups->marks.lost;
        close_up->arrows.dropped |= close_ups->links.lost;
    }
}

void close_ups_free(struct close_ups *close_ups, const struct chart *chart, struct diagnostics *diagnostics)
{
    for (struct close_up *close_up = close_ups->items; close_up < close_ups->items + close_ups->count;
         close_up++) {
        for (size_t row = 0; row < chart->count; row++)
            free(close_up->rows[row].marks);
        free(close_up->rows);
        events_free(&close_up->arrows.links);
    }
    tape_free(&close_ups->marks, diagnostics);
    tape_free(&close_ups->links, diagnostics);
}
