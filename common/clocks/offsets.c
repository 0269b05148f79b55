/* The quickest message of each pair of clocks bounds the difference of their offsets. */
#include "common/clocks/bounds.h"
#include "common/clocks/fit.h"

enum {
    LONGEST_CHAIN = 4, /* Of clocks that each wait for the one before. */
    LARGEST_ERROR = 4  /* That a wait may suggest, as a multiple of the largest that the bounds show. */
};

/* The least offsets that keep the bounds, with the reference's at 0. */
static int64_t *lowest_offsets(const struct bounds *bounds, uint32_t reference)
{
    int64_t *offsets = mem_zeroed(bounds->clocks, sizeof *offsets);
    for (size_t i = 0; i < bounds->clocks; i++)
        offsets[i] = i == reference ? 0 : UNBOUNDED;
    bounds_raise(bounds, offsets);
    return offsets;
}

static bool solvable(struct bounds *bounds, int64_t slack)
{
    int64_t *offsets = mem_zeroed(bounds->clocks, sizeof *offsets);
    bounds->slack = slack;
    bool solved = bounds_raise(bounds, offsets);
    free(offsets);
    return solved;
}

/* To within a sixteenth. */
static int64_t least_slack(struct bounds *bounds)
{
    int64_t low = 0, high = 0;
    if (solvable(bounds, 0))
        return 0;
    for (size_t i = 0; i < bounds->count; i++)
        high = MAX(high, -bounds->items[i].margin);
    while (high - low > MAX(high / 16, 1)) {
        int64_t middle = low + (high - low) / 2;
        *(solvable(bounds, middle) ? &high : &low) = middle;
    }
    return high;
}

/*
 * The middle of the range is right if messages take as long either way. But one side may always receive
 * late, so a clock is moved no more than twice as far as it must be.
 */
static int64_t choose(int64_t lowest, int64_t negated_highest)
{
    bool bounded = lowest != UNBOUNDED && negated_highest != UNBOUNDED;
    int64_t middle = bounded ? lowest / 2 - negated_highest / 2 : 0;
    if (lowest > 0)
        return bounded ? MIN(middle, 2 * lowest) : lowest;
    if (negated_highest > 0)
        return bounded ? MAX(middle, -2 * negated_highest) : -negated_highest;
    return 0;
}

static struct bound bound_of(const struct clock_pair *pair, const struct clock_line *lines)
{
    struct clock_line from = {0, lines[pair->from].drift}, to = {0, lines[pair->to].drift};
    struct bound bound = {pair->from, pair->to, FARTHEST_OFFSET};
    for (uint32_t i = 0; i < pair->count; i++) {
        struct message message = pair->messages[i];
        bound.margin = MIN(bound.margin, clock_line_apply(to, message.start + message.duration) -
                                             clock_line_apply(from, message.start));
    }
    return bound;
}

/* For each clock, how low a wait may take it, or INT64_MAX. A call that may just be slow is not believed if
 * that takes a far greater error than any clock has shown, or if the bounds have moved neither its own clock
 * nor that of a member that it waits for. */
static int64_t *find_floors(const struct clock_pairs *pairs, const int64_t *offsets, size_t clocks)
{
    int64_t *floors = mem_zeroed(clocks, sizeof *floors), shown = 0;
    bool *agrees = mem_zeroed(clocks, sizeof *agrees);
    for (size_t i = 0; i < clocks; i++) {
        floors[i] = INT64_MAX;
        shown = MAX(shown, MIN(MAX(offsets[i], -offsets[i]), FARTHEST_OFFSET / LARGEST_ERROR));
    }
    const struct clock_pair *end = pairs->items + pairs->count;
    for (const struct clock_pair *pair = pairs->items; pair < end; pair++)
        if (pair->awaited && pair->from != pair->to)
            agrees[pair->to] |= !offsets[pair->from] && !offsets[pair->to];
    for (const struct clock_pair *pair = pairs->items; pair < end; pair++) {
        bool sure = pair->awaited == AWAITED_SURELY;
        if (pair->awaited && pair->from != pair->to && (sure || !agrees[pair->to]))
            floors[pair->to] = MIN(floors[pair->to], sure ? -FARTHEST_OFFSET : -LARGEST_ERROR * shown);
    }
    free(agrees);
    return floors;
}

/* A call that waits ends as soon as it can, so its clock belongs at the low end of its range. This breaks no
 * bound. */
static void lower_waiters(const struct clock_pairs *pairs, const struct bounds *bounds, int64_t *offsets)
{
    int64_t *lowest = mem_zeroed(bounds->clocks, sizeof *lowest);
    int64_t *floors = find_floors(pairs, offsets, bounds->clocks);
    for (int round = 0; round < LONGEST_CHAIN; round++) {
        for (size_t i = 0; i < bounds->clocks; i++)
            lowest[i] = -FARTHEST_OFFSET;
        for (size_t i = 0; i < bounds->count; i++) {
            struct bound bound = bounds->items[i];
            __int128_t needed = (__int128_t)offsets[bound.from] - bound.margin;
            lowest[bound.to] = (int64_t)MAX(lowest[bound.to], MIN(needed, offsets[bound.to]));
        }
        for (size_t i = 0; i < bounds->clocks; i++)
            if (lowest[i] >= floors[i])
                offsets[i] = lowest[i];
    }
    free(lowest);
    free(floors);
}

int64_t fit_offsets(const struct clock_pairs *pairs, struct clock_line *lines, size_t clocks,
                    uint32_t reference)
{
    struct bound *items = mem_zeroed(pairs->count, sizeof *items);
    size_t count = 0;
    int64_t within = 0; /* What no offset can help: messages that start and end by one clock. */
    for (size_t i = 0; i < pairs->count; i++) {
        struct bound bound = bound_of(&pairs->items[i], lines);
        if (bound.from == bound.to)
            within = MAX(within, -bound.margin);
        else
            items[count++] = bound;
    }
    struct bounds bounds = bounds_index(items, count, clocks, false);
    struct bounds mirrored = bounds_index(items, count, clocks, true);
    bounds.slack = mirrored.slack = least_slack(&bounds);
    int64_t *offsets = lowest_offsets(&bounds, reference), *negated = lowest_offsets(&mirrored, reference);
    for (size_t i = 0; i < clocks; i++)
        offsets[i] = choose(offsets[i], negated[i]);
    bounds_raise(&bounds, offsets);
    lower_waiters(pairs, &bounds, offsets);
    for (size_t i = 0; i < clocks; i++)
        lines[i].offset =
            (int64_t)MAX(MIN((__int128_t)offsets[i] - offsets[reference], FARTHEST_OFFSET), -FARTHEST_OFFSET);
    free(offsets);
    free(negated);
    free(items);
    bounds_free(&bounds);
    bounds_free(&mirrored);
    return MAX(bounds.slack, within);
}
