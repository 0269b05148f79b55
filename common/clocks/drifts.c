/* Each pair of clocks gives a relative drift; the best founded of them, as a spanning forest, give all. */
#include <math.h>

#include "common/clocks/fit.h"

/* Quartz clocks differ by under 100 parts per million; a steeper fit is something else than drift. */
static const double max_drift = 2e-3;

enum {
    SEARCH_STEPS = 80
};

struct pair_drift {
    uint32_t from, to;
    double drift; /* Of `to`, less that of `from`. */
    double span;
    bool two_way;
};

/* Times are by the clock of the pair's `from`: starts on the way there, and ends on the way back. */
static double time_of(struct message message, bool back)
{
    return (double)(message.start + (back ? message.duration : 0));
}

static double quickest(const struct clock_pair *pair, bool back, double drift)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < pair->count; i++)
        least = fmin(least, (double)pair->messages[i].duration +
                                (back ? -drift : drift) * time_of(pair->messages[i], back));
    return least;
}

static void narrow_to_span(const struct clock_pair *pair, bool back, double *first, double *last)
{
    double earliest = INFINITY, latest = -INFINITY;
    for (uint32_t i = 0; i < pair->count; i++) {
        earliest = fmin(earliest, time_of(pair->messages[i], back));
        latest = fmax(latest, time_of(pair->messages[i], back));
    }
    *first = fmax(*first, earliest);
    *last = fmin(*last, latest);
}

/* The drift that leaves most margin between the two ways; with one way, that levels the quickest messages. */
static bool estimate_drift(const struct clock_pair *there, const struct clock_pair *back,
                           struct pair_drift *result)
{
    double first = -INFINITY, last = INFINITY, low = -max_drift, high = max_drift;
    narrow_to_span(there, false, &first, &last);
    if (back)
        narrow_to_span(back, true, &first, &last);
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double tries[2] = {(2 * low + high) / 3, (low + 2 * high) / 3}, margin[2];
        for (int i = 0; i < 2; i++)
            margin[i] = quickest(there, false, tries[i]) +
                        (back ? quickest(back, true, tries[i]) : -tries[i] * (first + last) / 2);
        *(margin[0] < margin[1] ? &low : &high) = tries[margin[0] >= margin[1]];
    }
    *result = (struct pair_drift){there->from, there->to, low, last - first, back != NULL};
    return last > first && fabs(low) < 0.99 * max_drift;
}

static double span_of(const struct clock_pair *pair)
{
    double first = -INFINITY, last = INFINITY;
    narrow_to_span(pair, false, &first, &last);
    return last - first;
}

/* Both ways tell more than one, unless one of them covers little of the time, as a few collectives may. */
static bool estimate_pair_drift(const struct clock_pair *there, const struct clock_pair *back,
                                struct pair_drift *result)
{
    const struct clock_pair *longer = back && span_of(back) > span_of(there) ? back : there;
    return (back && estimate_drift(there, back, result) && 2 * result->span >= span_of(longer)) ||
           estimate_drift(longer, NULL, result);
}

static int compare_estimates(const void *left, const void *right)
{
    const struct pair_drift *a = left, *b = right;
    if (a->two_way != b->two_way)
        return b->two_way - a->two_way;
    if (a->span != b->span)
        return COMPARE(b->span, a->span);
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

struct tree_node {
    uint32_t parent, size;
    double drift; /* Less the parent's. */
};

static uint32_t find_root(const struct tree_node *nodes, uint32_t clock, double *drift)
{
    for (*drift = 0; nodes[clock].parent != clock; clock = nodes[clock].parent)
        *drift += nodes[clock].drift;
    return clock;
}

static void unite(struct tree_node *nodes, const struct pair_drift *estimate)
{
    double from_drift, to_drift;
    uint32_t from = find_root(nodes, estimate->from, &from_drift),
             to = find_root(nodes, estimate->to, &to_drift);
    if (from == to)
        return;
    double between = from_drift + estimate->drift - to_drift;
    uint32_t small = nodes[to].size <= nodes[from].size ? to : from, large = small == to ? from : to;
    nodes[large].size += nodes[small].size;
    nodes[small] = (struct tree_node){large, 0, small == to ? between : -between};
}

void fit_drifts(const struct clock_pairs *pairs, struct clock_line *lines, size_t clocks, uint32_t reference)
{
    struct pair_drift *estimates = mem_zeroed(pairs->count, sizeof *estimates);
    size_t count = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const struct clock_pair *there = &pairs->items[i],
                                *back = clock_pairs_find(pairs, there->to, there->from);
        if (there->from != there->to && (!back || there->from < there->to))
            count += estimate_pair_drift(there, back, &estimates[count]);
    }
    qsort(estimates, count, sizeof *estimates, compare_estimates);
    struct tree_node *nodes = mem_zeroed(clocks, sizeof *nodes);
    for (uint32_t i = 0; i < clocks; i++)
        nodes[i] = (struct tree_node){i, 1, 0};
    for (size_t i = 0; i < count; i++)
        unite(nodes, &estimates[i]);
    double reference_drift, drift;
    uint32_t root = find_root(nodes, reference, &reference_drift);
    for (uint32_t i = 0; i < clocks; i++) {
        bool connected = find_root(nodes, i, &drift) == root;
        lines[i].drift = fmax(fmin(drift - (connected ? reference_drift : 0), max_drift), -max_drift);
    }
    free(nodes);
    free(estimates);
}
