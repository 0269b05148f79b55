/* Joins the points of each flow into links. They are sorted by flow, so only one is open at a time. */
#include <inttypes.h>

#include "chrome2paje/parsing.h"

static const struct flaw_kind flaw_half_flow = {.what = "flows with only one end",
                                                .advice = "they get no arrow; Kineto writes many such",
                                                .harmless = true};

enum {
    /* Points of one flow that come before its start. Any more count as flows with only one end. */
    MAX_EARLY_POINTS = 1 << 16
};

struct flow {
    struct parsing *parsing;
    struct record tail; /* The latest start or step, or else any point of this flow. */
    bool started, tail_is_linked;
    struct record *early; /* The points before the first start, which get their links from it. */
    size_t early_count, early_capacity;
    uint64_t unlinked;
};

static int compare_ids(const struct record *a, const struct record *b)
{
    return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->id_rest, b->id_rest);
}

static int place_among_ties(const struct record *point)
{
    return point->phase == 's' ? 0 : point->phase == 't' ? 1 : 2;
}

int compare_flow_points(const void *left, const void *right, void *user)
{
    const struct record *a = left, *b = right;
    (void)user;
    int order = compare_ids(a, b);
    return order                ? order
           : a->time != b->time ? COMPARE(a->time, b->time)
                                : place_among_ties(a) - place_among_ties(b);
}

static void note_link_end(struct parsing *parsing, const struct record *point)
{
    struct thread_times *times = &parsing->times[point->thread];
    times->first_link = MIN(times->first_link, point->time);
    times->last_link = MAX(times->last_link, point->time);
}

static void link_to(struct flow *flow, const struct record *point)
{
    const struct record *tail = &flow->tail;
    if (imaxabs(point->time - tail->time) >> LIMIT_TIME_BITS) {
        flow->unlinked++;
        return;
    }
    struct record link = {.time = MIN(tail->time, point->time),
                          .duration = point->time - tail->time,
                          .number = point->number,
                          .thread = tail->thread,
                          .to = point->thread,
                          .phase = 's'};
    sorter_add(flow->parsing->whole, &link);
    note_link_end(flow->parsing, tail);
    note_link_end(flow->parsing, point);
    flow->tail_is_linked = true;
    if (point->phase == 't')
        flow->tail = *point;
}

static void take_start(struct flow *flow, const struct record *start)
{
    flow->unlinked += flow->started && !flow->tail_is_linked;
    flow->tail = *start;
    flow->started = true;
    flow->tail_is_linked = false;
    for (size_t i = 0; i < flow->early_count; i++)
        link_to(flow, &flow->early[i]);
    flow->tail = *start; /* An early step may have taken its place. */
    flow->early_count = 0;
}

static void take_point(struct flow *flow, const struct record *point)
{
    if (point->phase == 's') {
        take_start(flow, point);
    } else if (flow->started) {
        link_to(flow, point);
    } else if (flow->early_count < MAX_EARLY_POINTS) {
        GROW_TO(flow->early, flow->early_capacity, flow->early_count);
        flow->tail = flow->early[flow->early_count++] = *point;
    } else {
        flow->unlinked++;
    }
}

static void end_flow(struct flow *flow)
{
    flow->unlinked += flow->early_count + (flow->started && !flow->tail_is_linked);
    flow->early_count = 0;
    flow->started = false;
}

static void touch_timelines(struct parsing *parsing)
{
    for (uint32_t thread = 0; thread < parsing->file->thread_count; thread++) {
        const int64_t ends[] = {parsing->times[thread].first_link, parsing->times[thread].last_link};
        for (size_t i = 0; i < COUNT_OF(ends) && ends[0] <= ends[1]; i++)
            sorter_add(parsing->whole,
                       &(struct record){.time = ends[i], .thread = thread, .phase = PHASE_TOUCH});
    }
}

void join_flows(struct parsing *parsing)
{
    struct flow flow = {.parsing = parsing};
    for (const struct record *point = sorter_first(parsing->flow_points); point;
         point = sorter_next(parsing->flow_points)) {
        if (compare_ids(&flow.tail, point))
            end_flow(&flow);
        take_point(&flow, point);
    }
    end_flow(&flow);
    diagnostics_flaw(parsing->diagnostics, &flaw_half_flow, flow.unlinked);
    touch_timelines(parsing);
    free(flow.early);
}
