#include "common/write/html/chart.h"

bool chart_draws_rank(struct chart *chart, uint32_t process)
{
    if (process == NONE)
        return true;
    GROW_TO(chart->rank_places, chart->rank_capacity, process);
    if (!chart->rank_places[process])
        chart->rank_places[process] = (uint32_t)++chart->ranks;
    return (chart->rank_places[process] - 1) % chart->stride == 0;
}

static struct chart_row *row_for(struct chart *chart, uint32_t id);

static enum row_role role_of(const struct defs *defs, const struct track *track)
{
    const struct type *type = type_at(defs, track->type);
    if (track_is_timeline(track))
        return ROW_TIMELINE;
    if (type_is_derived(type))
        return type->role == TYPE_IS_WAITS ? ROW_WAITS : ROW_PATH;
    return type->bookkeeping ? ROW_BOOKKEEPING : ROW_SIDE;
}

/* Returns 1 + the row, or NONE if there is no room. */
static uint32_t new_row(struct chart *chart, uint32_t id)
{
    enum row_role role = role_of(chart->defs, track_at(chart->defs, id));
    if (chart->by_role[role] == (role == ROW_SIDE ? 2 * chart->room : chart->room)) {
        chart->sides_full |= role != ROW_TIMELINE;
        return NONE;
    }
    chart->by_role[role]++;
    chart->rows[chart->count] = (struct chart_row){.track = id, .role = role};
    return (uint32_t)++chart->count;
}

static uint32_t allot_row(struct chart *chart, uint32_t id)
{
    const struct track *track = track_at(chart->defs, id);
    bool drawn = track_is_timeline(track) ? chart_draws_rank(chart, track->process)
                                          : track->kind == TRACK_SIDE && row_for(chart, track->owner);
    return drawn ? new_row(chart, id) : NONE;
}

static struct chart_row *row_for(struct chart *chart, uint32_t id)
{
    GROW_TO(chart->rows_by_track, chart->track_capacity, id);
    uint32_t row = chart->rows_by_track[id];
    if (UNLIKELY(!row)) {
        row = allot_row(chart, id);
        chart->rows_by_track[id] = row;
    }
    return row == NONE ? NULL : &chart->rows[row - 1];
}

const struct chart_row *chart_row_of(const struct chart *chart, uint32_t track)
{
    uint32_t row = track < chart->track_capacity ? chart->rows_by_track[track] : 0;
    return row && row != NONE ? &chart->rows[row - 1] : NULL;
}

struct chart *chart_open(const struct defs *defs, const struct track_list *list, int64_t origin)
{
    struct chart *chart = mem_zeroed(1, sizeof *chart);
    chart->defs = defs;
    chart->origin = origin;
    chart->room = CHART_TIMELINES;
    chart->stride = MAX((list->timelines + CHART_TIMELINES - 1) / CHART_TIMELINES, 1);
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].timeline)
            row_for(chart, list->items[i].track);
    return chart;
}

static void add_rank(struct chart *chart, const struct track_list *list, uint32_t process, size_t most_rows)
{
    for (const struct listed_track *listed = list->items; listed < list->items + list->count; listed++) {
        if (listed->timeline && listed->process == process && most_rows && !row_for(chart, listed->track)) {
            chart->rows_by_track[listed->track] = new_row(chart, listed->track);
            most_rows--;
        }
    }
}

bool chart_add_ranks(struct chart *chart, const struct track_list *list, const uint32_t *processes,
                     size_t count)
{
    size_t before = chart->count;
    chart->room = (size_t)2 * CHART_TIMELINES;
    for (size_t i = 0; i < count; i++)
        if (processes[i] != NONE)
            add_rank(chart, list, processes[i], CHART_TIMELINES / count);
    /* The side tracks of the new timelines were turned down, and may now ask again. */
    for (uint32_t id = 0; id < chart->track_capacity; id++) {
        const struct chart_row *owner =
            chart->rows_by_track[id] == NONE ? chart_row_of(chart, track_at(chart->defs, id)->owner) : NULL;
        if (owner && owner >= chart->rows + before)
            chart->rows_by_track[id] = 0;
    }
    return chart->count > before;
}

static inline void bin_mark(struct chart_row *row, struct mark mark)
{
    if (row->depth)
        bins_add(row->bins, row->now, mark.time, row->stack[row->depth - 1]);
    row->now = mark.time;
    if (mark.value == NONE) {
        row->depth--;
        return;
    }
    GROW_TO(row->stack, row->stack_capacity, row->depth);
    row->stack[row->depth++] = mark.value;
}

/* Shares out CHART_BINS among the binned rows. */
static void limit_bins(struct chart *chart)
{
    size_t limit = CHART_ROW_BINS;
    while (limit * chart->binned > CHART_BINS)
        limit /= 2;
    for (size_t i = 0; i < chart->count; i++) {
        struct bins *bins = chart->rows[i].bins;
        if (bins && bins->limit != limit) {
            bins->limit = limit;
            bins_widen(bins, 0);
        }
    }
}

static struct chart_row *fullest(struct chart *chart)
{
    struct chart_row *row = chart->rows;
    for (size_t i = 1; i < chart->count; i++)
        row = chart->rows[i].mark_count > row->mark_count ? &chart->rows[i] : row;
    return row;
}

void chart_bin_fullest(struct chart *chart)
{
    struct chart_row *row = fullest(chart);
    if (!row->mark_count)
        return;
    chart->last_binned = row->mark_count;
    row->bins = mem_zeroed(1, sizeof *row->bins);
    chart->binned++;
    limit_bins(chart);
    for (size_t i = 0; i < row->mark_count; i++)
        bin_mark(row, row->marks[i]);
    chart->marks -= row->mark_count;
    free(row->marks);
    row->marks = NULL;
    row->mark_count = row->mark_capacity = 0;
}

void chart_bin_alike(struct chart *chart)
{
    for (size_t alike = chart->last_binned / 2; alike && fullest(chart)->mark_count > alike;)
        chart_bin_fullest(chart);
}

unsigned chart_widen(struct chart *chart, unsigned shift)
{
    for (size_t i = 0; i < chart->count; i++)
        if (chart->rows[i].bins)
            shift = MAX(shift, chart->rows[i].bins->shift);
    for (size_t i = 0; i < chart->count; i++)
        if (chart->rows[i].bins)
            bins_widen(chart->rows[i].bins, shift);
    return shift;
}

static void add_boundary(struct chart *chart, const struct event *event)
{
    struct chart_row *row = row_for(chart, event->track);
    if (!row)
        return;
    struct mark mark = {(uint64_t)(event->time - chart->origin),
                        event->kind == EVENT_ENTER ? event->value : NONE};
    if (row->bins) {
        bin_mark(row, mark);
        return;
    }
    GROW_TO(row->marks, row->mark_capacity, row->mark_count);
    row->marks[row->mark_count++] = mark;
    if (++chart->marks > CHART_MARKS)
        chart_bin_fullest(chart);
}

static void add_arrow(struct chart *chart, const struct event *link)
{
    bool from = row_for(chart, link->track), to = row_for(chart, link->link.to);
    if (from && to)
        arrows_add(&chart->arrows, chart->defs, link);
}

void chart_add(struct chart *chart, const struct event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct event *event = &events[i];
        if (event->kind == EVENT_ENTER || event->kind == EVENT_LEAVE)
            add_boundary(chart, event);
        else if (event->kind == EVENT_LINK)
            add_arrow(chart, event);
        else
            row_for(chart, track_at(chart->defs, event->track)->owner);
    }
}

void chart_close(struct chart *chart)
{
    for (struct chart_row *row = chart->rows; row < chart->rows + chart->count; row++) {
        if (row->bins)
            bins_free(row->bins);
        free(row->bins);
        free(row->marks);
        free(row->stack);
    }
    arrows_free(&chart->arrows);
    free(chart->rows_by_track);
    free(chart->rank_places);
    free(chart);
}
