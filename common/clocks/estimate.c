#include "common/clocks/estimate.h"

#include "common/clocks/fit.h"

/* A clock has the id of its first process. */
static uint32_t *assign_clocks(const struct defs *defs, bool by_host)
{
    uint32_t *clocks = mem_zeroed(defs->processes.count, sizeof *clocks);
    uint32_t *of_node = mem_zeroed(defs->nodes.count, sizeof *of_node);
    for (uint32_t i = 0; i < defs->processes.count; i++) {
        uint32_t host = by_host ? process_at(defs, i)->host : NONE;
        if (host != NONE && !of_node[host])
            of_node[host] = i + 1;
        clocks[i] = host == NONE ? i : of_node[host] - 1;
    }
    free(of_node);
    return clocks;
}

static uint32_t lowest_rank(const struct defs *defs, const struct clock_pairs *pairs)
{
    uint32_t lowest = pairs->items[0].from;
    for (size_t i = 0; i < 2 * pairs->count; i++) {
        uint32_t id = i % 2 ? pairs->items[i / 2].to : pairs->items[i / 2].from;
        const struct process *process = process_at(defs, id), *best = process_at(defs, lowest);
        if (process->application < best->application ||
            (process->application == best->application && process->rank < best->rank))
            lowest = id;
    }
    return lowest;
}

/* Fills a line for each process, and returns by how much a receive may still be early. */
static int64_t fit(const struct clock_pairs *pairs, const struct defs *defs, bool by_host, bool drifting,
                   struct clock_line *lines)
{
    size_t count = defs->processes.count;
    uint32_t *clocks = assign_clocks(defs, by_host), reference = clocks[lowest_rank(defs, pairs)];
    struct clock_pairs joined = {0};
    for (size_t i = 0; by_host && i < pairs->count; i++)
        for (uint32_t k = 0; k < pairs->items[i].count; k++)
            clock_pairs_add(&joined, clocks[pairs->items[i].from], clocks[pairs->items[i].to],
                            pairs->items[i].messages[k], pairs->items[i].awaited);
    if (drifting)
        fit_drifts(by_host ? &joined : pairs, lines, count, reference);
    int64_t earliness = fit_offsets(by_host ? &joined : pairs, lines, count, reference);
    for (size_t i = 0; i < count; i++)
        lines[i] = lines[clocks[i]];
    clock_pairs_free(&joined);
    free(clocks);
    return earliness;
}

struct clock_estimate estimate_clocks(const struct clock_pairs *pairs, const struct defs *defs,
                                      struct correction *correction)
{
    int64_t best = INT64_MAX;
    bool by_host = false;
    for (int model = defs->nodes.count ? 0 : 2; model < 4 && best && pairs->count; model++) {
        struct clock_line *lines = mem_zeroed(defs->processes.count, sizeof *lines), *loser = lines;
        int64_t earliness = fit(pairs, defs, model < 2, model % 2, lines);
        if (earliness <= best / 2) { /* A freer model has to be clearly better. */
            loser = correction->processes;
            correction->processes = lines;
            best = earliness;
            by_host = model < 2;
        }
        free(loser);
    }
    correction->process_count = correction->processes ? defs->processes.count : 0;
    correction->node_count = defs->nodes.count;
    free(correction->nodes);
    correction->nodes = mem_zeroed(defs->nodes.count, sizeof *correction->nodes);
    for (uint32_t i = (uint32_t)correction->process_count; i--;)
        if (process_at(defs, i)->host != NONE)
            correction->nodes[process_at(defs, i)->host] = correction->processes[i];
    return (struct clock_estimate){by_host, best};
}
