#include "common/figures/figures.h"

struct figures *figures_open(struct writing *writing, struct figures_plan plan)
{
    struct figures *figures = mem_zeroed(1, sizeof *figures);
    figures->writing = writing;
    figures->plan = plan;
    figures->stats = stats_open(writing->defs, writing->layout);
    figures->activity.writing = writing;
    for (uint32_t id = 0; id < writing->defs->types.count; id++)
        figures->of_workers |= type_at(writing->defs, id)->role == TYPE_IS_WORKER;
    figures->pairs = plan.pairs ? pairs_open(writing->layout, PAIRS_IN_MEMORY) : NULL;
    return figures;
}

/* The states that --analyse adds come in batches of their own. */
static bool are_derived(const struct figures *figures, const struct event *events, size_t count)
{
    const struct defs *defs = figures->writing->defs;
    return count && type_is_derived(type_at(defs, track_at(defs, events->track)->type));
}

void figures_preview(void *writer, const struct event *events, size_t count)
{
    if (!are_derived(writer, events, count))
        activity_add(&((struct figures *)writer)->activity, events, count);
}

static void gather(struct figures *figures, const struct event *events, size_t count)
{
    stats_add(figures->stats, events, count);
    for (size_t i = 0; figures->pairs && i < count; i++)
        if (events[i].kind == EVENT_LINK)
            pairs_add(figures->pairs, &events[i]);
}

void figures_add(void *writer, const struct event *events, size_t count)
{
    struct figures *figures = writer;
    if (are_derived(figures, events, count))
        return;
    if (figures->of_workers) {
        const struct events *kept = repeat_filter_take(&figures->repeats, events, count);
        gather(figures, kept->items, kept->count);
    } else {
        gather(figures, events, count);
    }
}

void figures_finish(struct figures *figures)
{
    const struct events *held = repeat_filter_finish(&figures->repeats);
    if (held->count)
        gather(figures, held->items, held->count);
    stats_finish(figures->stats);
    activity_finish(&figures->activity);
    figures->start = figures->writing->layout->containers[0].start;
    figures->end = figures->writing->end;
    figures->tracks = track_list_of(figures->writing->layout, figures->plan.plain);
    figures->profile = profile_of(figures->stats, figures->plan.listed_states, figures->plan.plain);
    figures->ranks = rank_list_of(figures->stats, &figures->activity, &figures->tracks);
    figures->tracks.ranks = figures->ranks.count;
    figures->balance = balance_of(&figures->ranks);
    figures->collectives = collective_list_of(&figures->activity);
    figures_fill_totals(figures);
    if (figures->writing->baseline)
        figures->comparison = comparison_open(figures->writing->baseline, &figures->totals);
    figures->scaling = scaling_of(figures->writing->baseline, &figures->totals);
}

void figures_close(struct figures *figures)
{
    free(figures->scaling.columns);
    comparison_close(figures->comparison);
    run_totals_free(&figures->totals);
    free(figures->ranks.rows);
    profile_free(&figures->profile);
    track_list_free(&figures->tracks);
    pairs_close(figures->pairs, figures->writing->diagnostics);
    repeat_filter_free(&figures->repeats);
    activity_free(&figures->activity);
    stats_close(figures->stats);
    free(figures);
}
