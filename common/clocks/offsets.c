/* Each route asks that offset[to] >= offset[from] - room: a system of differences, solved by relaxation. */
#include "common/clocks/fit.h"

enum {
    MAX_SWEEPS = 256
};

static const int64_t unbounded = INT64_MIN, farthest = (int64_t)1 << (LIMIT_TIME_BITS + 1);

struct system {
    struct bound {
        uint32_t from, to;
        int64_t room;
    } * bounds;
    size_t count, clocks;
    int64_t slack; /* Added to every room. */
};

/* Raises offsets until every bound holds; `mirrored` does it for their negatives. False if they cannot. */
static bool raise_offsets(const struct system *system, int64_t *offsets, bool mirrored)
{
    for (size_t sweep = 0; sweep <= MIN(system->clocks, MAX_SWEEPS); sweep++) {
        bool raised = false;
        for (size_t i = 0; i < system->count; i++) {
            struct bound bound = system->bounds[sweep % 2 ? system->count - 1 - i : i];
            int64_t from = offsets[mirrored ? bound.to : bound.from];
            int64_t *to = &offsets[mirrored ? bound.from : bound.to];
            if (from == unbounded || *to >= from - bound.room - system->slack)
                continue;
            *to = MAX(MIN(from - bound.room - system->slack, farthest), -farthest);
            raised = true;
        }
        if (!raised)
            return true;
    }
    return false;
}

static int64_t *solve_from(const struct system *system, int64_t start, uint32_t reference, bool mirrored,
                           bool *solved)
{
    int64_t *offsets = mem_zeroed(system->clocks, sizeof *offsets);
    for (size_t i = 0; i < system->clocks; i++)
        offsets[i] = i == reference ? 0 : start;
    *solved = raise_offsets(system, offsets, mirrored);
    return offsets;
}

static bool solvable(struct system *system, int64_t slack)
{
    bool solved;
    system->slack = slack;
    free(solve_from(system, 0, 0, false, &solved));
    return solved;
}

/* To within a sixteenth. */
static int64_t least_slack(struct system *system)
{
    int64_t low = 0, high = 0;
    if (solvable(system, 0))
        return 0;
    for (size_t i = 0; i < system->count; i++)
        high = MAX(high, -system->bounds[i].room);
    while (high - low > MAX(high / 16, 1)) {
        int64_t middle = low + (high - low) / 2;
        *(solvable(system, middle) ? &high : &low) = middle;
    }
    return high;
}

/*
 * The middle of the range is right if flights take as long either way. But one side may always receive
 * late, so a clock is moved no more than twice as far as it must be.
 */
static int64_t choose(int64_t lowest, int64_t negated_highest)
{
    bool bounded = lowest != unbounded && negated_highest != unbounded;
    int64_t middle = bounded ? lowest / 2 - negated_highest / 2 : 0;
    if (lowest > 0)
        return bounded ? MIN(middle, 2 * lowest) : lowest;
    if (negated_highest > 0)
        return bounded ? MAX(middle, -2 * negated_highest) : -negated_highest;
    return 0;
}

static struct bound bound_of(const struct route *route, const struct line *lines)
{
    struct line from = {0, lines[route->from].drift}, to = {0, lines[route->to].drift};
    struct bound bound = {route->from, route->to, farthest};
    for (uint32_t i = 0; i < route->count; i++) {
        struct flight flight = route->flights[i];
        bound.room =
            MIN(bound.room, line_apply(to, flight.start + flight.duration) - line_apply(from, flight.start));
    }
    return bound;
}

int64_t fit_offsets(const struct routes *routes, struct line *lines, size_t clocks, uint32_t reference)
{
    struct system system = {mem_zeroed(routes->count, sizeof *system.bounds), 0, clocks, 0};
    int64_t within = 0; /* What no offset can help: flights that start and end by one clock. */
    for (size_t i = 0; i < routes->count; i++) {
        struct bound bound = bound_of(&routes->items[i], lines);
        if (bound.from == bound.to)
            within = MAX(within, -bound.room);
        else
            system.bounds[system.count++] = bound;
    }
    system.slack = least_slack(&system);
    bool solved;
    int64_t *offsets = solve_from(&system, unbounded, reference, false, &solved);
    int64_t *negated = solve_from(&system, unbounded, reference, true, &solved);
    for (size_t i = 0; i < clocks; i++)
        offsets[i] = choose(offsets[i], negated[i]);
    raise_offsets(&system, offsets, false);
    for (size_t i = 0; i < clocks; i++)
        lines[i].offset = (int64_t)MAX(MIN((__int128_t)offsets[i] - offsets[reference], farthest), -farthest);
    free(offsets);
    free(negated);
    free(system.bounds);
    return MAX(system.slack, within);
}
