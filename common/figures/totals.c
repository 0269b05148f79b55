/* The part of the figures that is compared with another run. */
#include "common/figures/figures.h"
#include "common/figures/path_tree.h"

const struct total_keys total_keys[TOTAL_KINDS] = {
    [TOTALS_OF_STATES] = {"states", "name", "count", "exclusive"},
    [TOTALS_OF_MESSAGES] = {"messages", "kind", "count", "bytes"},
    [TOTALS_OF_COLLECTIVES] = {"collectives", "operation", "calls", "sent"},
};

const char *const endings_keys[ENDINGS_ALL + 1] = {NULL, "none", "some", "all"};

static struct total *add_named(struct run_totals *run, enum total_kind kind, const struct defs *defs,
                               uint32_t id)
{
    const struct value *value = value_at(defs, id);
    struct total *total = total_list_add(&run->lists[kind]);
    total->type = run_totals_text(run, type_at(defs, value->type)->name);
    total->name = run_totals_text(run, value->name);
    total->mpi = value_is_mpi_call(value);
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

static void add_paths(struct run_totals *run, const struct stats *stats)
{
    struct path_tree tree = path_tree_of(&stats->paths, SIZE_MAX, NULL);
    for (const struct path_row *row = tree.rows; row < tree.rows + tree.count; row++)
        *path_totals_add(&run->paths) = (struct path_total){run_totals_text(run, row->path->name),
                                                            row->parent, row->inclusive, row->exclusive};
    run->paths.known = true;
    path_tree_free(&tree);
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
        struct total *total = total_list_add(&run->lists[TOTALS_OF_COLLECTIVES]);
        total->name = run_totals_text(run, row->name);
        total->count = row->total.calls;
        total->amount = row->total.sent;
        total->received = row->total.received;
        total->unknown = !row->total.sized;
    }
}

static void add_analysed(struct run_totals *run, const struct analysis *analysis,
                         const struct account *account)
{
    for (size_t kind = 0; kind < EFFICIENCY_KINDS; kind++) {
        run->has_efficiency[kind] = !account->levels[LEVEL_ALL_THREADS].factors[kind].absent;
        run->efficiencies[kind] = account->levels[LEVEL_ALL_THREADS].factors[kind].value;
    }
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        const struct waits *waits = &analysis->waits[kind];
        run->waits[kind] = (struct analysed_time){waits->time, !waits->absent, waits->lower_bound != NULL};
    }
    for (enum time_role role = 0; role < ROLES && !account->absent; role++)
        run->roles[role] = (struct analysed_time){
            account_total(account, role, false) + account_total(account, role, true), .known = true};
}

static void add_flaw_counts(struct run_totals *run, const struct diagnostics *diagnostics)
{
    if (diagnostics->damage_count || diagnostics->refusal)
        run_totals_doubt_time(run, "the trace is damaged");
    for (size_t i = 0; i < diagnostics->flaw_count; i++) {
        const struct flaw *flaw = &diagnostics->flaws[i];
        if (flaw->kind->hides_run_time)
            run_totals_doubt_time(run, "there are %s", flaw->kind->what);
        struct total *total = total_list_add(flaw->kind->harmless ? &run->notes : &run->flaws);
        total->name = run_totals_text(run, flaw->kind->what);
        total->count = flaw->count;
    }
}

/* Links and counters outlive a filter on states, but they do not show that it was spelled right. */
static void check_emptiness(struct run_totals *run, const struct figures *figures)
{
    const struct stats *stats = figures->stats;
    const struct settings *settings = figures->writing->settings;
    bool filters_states = !settings->no_states && (settings->match.count || settings->exclude.count ||
                                                   settings->only_mpi || settings->min_duration);
    if (!run->time || !(stats->states || stats->instants || stats->samples || stats->traffic_count))
        run_totals_doubt_time(run, *run->selection ? "the selection keeps nothing" : "the trace is empty");
    else if (filters_states && !stats->states)
        run_totals_doubt_time(run, "the selection keeps no state");
}

void figures_fill_totals(struct figures *figures)
{
    struct run_totals *run = &figures->totals;
    run->selection = run_totals_text(run, settings_selection(figures->writing->settings));
    run->time = figures->end - figures->start;
    run->ranks = figures->tracks.ranks;
    run->endings = figures->writing->defs->endings;
    add_flaw_counts(run, figures->writing->diagnostics);
    check_emptiness(run, figures);
    if (!figures->writing->settings->baselines.count)
        return;
    add_states(run, figures->stats);
    add_paths(run, figures->stats);
    add_traffic(run, figures);
    if (figures->writing->analysis)
        add_analysed(run, figures->writing->analysis, figures->writing->account);
}
