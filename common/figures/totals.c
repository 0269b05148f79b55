/* The part of the figures that is compared with another run. */
#include "common/figures/figures.h"

const struct total_keys total_keys[TOTAL_KINDS] = {
    [TOTALS_OF_STATES] = {"states", "name", "count", "exclusive"},
    [TOTALS_OF_MESSAGES] = {"messages", "kind", "count", "bytes"},
    [TOTALS_OF_COLLECTIVES] = {"collectives", "operation", "calls", "sent"},
};

static struct total *add_named(struct run_totals *run, enum total_kind kind, const struct defs *defs,
                               uint32_t id)
{
    const struct value *value = value_at(defs, id);
    struct total *total = run_totals_add(run, kind);
    total->type = run_totals_text(run, type_at(defs, value->type)->name);
    total->name = run_totals_text(run, value->name);
    total->bookkeeping = type_at(defs, value->type)->bookkeeping;
    return total;
}

static void add_states(struct run_totals *run, const struct stats *stats)
{
    struct profile profile = profile_of(stats, SIZE_MAX, NULL); /* In the order that a saved JSON has. */
    for (const struct profile_row *row = profile.rows; row < profile.rows + profile.count; row++) {
        struct total *total = add_named(run, TOTALS_OF_STATES, stats->defs, row->tally->value);
        total->count = row->all.count;
        total->amount = row->all.exclusive;
        total->inclusive = row->all.inclusive;
    }
    profile_free(&profile);
}

static void add_traffic(struct run_totals *run, const struct figures *figures)
{
    for (size_t i = 0; i < figures->stats->traffic_count; i++) {
        const struct traffic *traffic = &figures->stats->traffic[i];
        struct total *total = add_named(run, TOTALS_OF_MESSAGES, figures->stats->defs, traffic->value);
        total->count = traffic->volume.count;
        total->amount = traffic->volume.bytes;
        total->unknown = !traffic->volume.sized;
    }
    for (size_t i = 0; i < figures->collectives.count; i++) {
        const struct collective_row *row = &figures->collectives.rows[i];
        struct total *total = run_totals_add(run, TOTALS_OF_COLLECTIVES);
        total->name = run_totals_text(run, row->name);
        total->count = row->total.calls;
        total->amount = row->total.sent;
        total->unknown = !row->total.sized;
    }
}

void figures_fill_totals(const struct figures *figures, struct run_totals *run)
{
    const struct analysis *analysis = figures->writing->analysis;
    run->selection = run_totals_text(run, settings_selection(figures->writing->settings));
    run->time = figures->end - figures->start;
    run->ranks = figures->tracks.ranks;
    add_states(run, figures->stats);
    add_traffic(run, figures);
    for (size_t kind = 0; analysis && !analysis->absent && kind < EFFICIENCY_KINDS; kind++) {
        run->has_efficiency[kind] = !analysis->efficiencies[kind].absent;
        run->efficiencies[kind] = analysis->efficiencies[kind].value;
    }
}
