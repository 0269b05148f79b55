#include "common/figures/stats.h"

enum {
    SEARCHED_DEPTH = 16
};

struct stats *stats_open(const struct defs *defs, struct layout *layout)
{
    struct stats *stats = mem_zeroed(1, sizeof *stats);
    stats->defs = defs;
    stats->layout = layout;
    stats->paths = path_times_open(defs);
    return stats;
}

static void meet_state(struct stats *stats, uint32_t value)
{
    GROW_TO(stats->slots, stats->slot_capacity, value);
    if (UNLIKELY(!stats->slots[value])) {
        GROW_TO(stats->tallies, stats->tally_capacity, stats->tally_count);
        stats->tallies[stats->tally_count++].value = value;
        stats->slots[value] = (uint32_t)stats->tally_count;
    }
}

static struct track_totals *totals_of(struct stats *stats, const struct event *enter)
{
    GROW_TO(stats->tracks, stats->track_capacity, enter->track);
    struct track_totals *totals = &stats->tracks[enter->track];
    if (UNLIKELY(!totals->used)) {
        const struct track *track = track_at(stats->defs, enter->track);
        const struct track *timeline =
            track->kind == TRACK_SIDE ? track_at(stats->defs, track->owner) : track;
        layout_place(stats->layout, enter->track);
        totals->used = true;
        totals->share = call_stacks_share(stats->paths.stacks, enter->track);
        totals->processor = track_is_on_gpu(timeline) ? ON_GPU : ON_CPU;
    }
    return totals;
}

/* Whether the state that has just begun lies in none of its own name. If so, a deep one is noted as open. */
static bool claim_outermost(struct stats *stats, const struct event *enter)
{
    const struct state_stack *stack = &stats->open.tracks[enter->track];
    size_t depth = stack->depth - 1;
    for (size_t i = 0; i < MIN(depth, SEARCHED_DEPTH); i++)
        if (stack->items[i].enter.value == enter->value)
            return false;
    if (LIKELY(depth < SEARCHED_DEPTH))
        return true;
    struct key key = {enter->track, enter->value, 0};
    struct map_slot *slot = map_slot(&stats->deep, key);
    bool absent = slot->value == MAP_ABSENT;
    map_fill(&stats->deep, slot, key, 0);
    return absent;
}

static void add_enter(struct stats *stats, const struct event *enter)
{
    enum stack_share share = totals_of(stats, enter)->share;
    meet_state(stats, enter->value);
    struct open_state *state = path_times_enter(&stats->paths, &stats->open, enter, share);
    /* Most paths tell at once that the state is no recursive call. */
    bool shallow = stats->open.tracks[enter->track].depth <= SEARCHED_DEPTH;
    state->marked =
        (shallow && stats->paths.paths->items[state->path].unique) || claim_outermost(stats, enter);
}

static void add_leave(struct stats *stats, const struct event *leave)
{
    struct track_totals *totals = &stats->tracks[leave->track];
    struct closed_state closed = path_times_leave(&stats->paths, &stats->open, leave);
    uint32_t value = closed.state->enter.value, index = stats->slots[value] - 1;
    struct tally *tally = &stats->tallies[index];

    tally->exclusive[totals->processor] += (uint64_t)closed.exclusive;
    tally->inclusive[totals->processor] += closed.state->marked ? (uint64_t)closed.duration : 0;
    durations_add(&tally->durations[totals->processor], closed.duration, &stats->duration_bytes);
    if (stats->with_histograms) {
        GROW_TO(stats->histograms, stats->histogram_capacity, index);
        histogram_add(&stats->histograms[index][totals->processor], leave->track, closed.start, leave->time,
                      &stats->histogram_bytes);
    }
    totals->in_states += closed.exclusive;
    if (UNLIKELY(closed.depth >= SEARCHED_DEPTH) && closed.state->marked)
        map_take(&stats->deep, (struct key){leave->track, value, 0});
    stats->states++;
}

static struct traffic *traffic_of(struct stats *stats, uint32_t value)
{
    GROW_TO(stats->slots, stats->slot_capacity, value);
    if (UNLIKELY(!stats->slots[value])) {
        GROW_TO(stats->traffic, stats->traffic_capacity, stats->traffic_count);
        stats->traffic[stats->traffic_count++].value = value;
        stats->slots[value] = (uint32_t)stats->traffic_count;
    }
    return &stats->traffic[stats->slots[value] - 1];
}

static void add_link(struct stats *stats, const struct event *link)
{
    struct traffic *traffic = traffic_of(stats, link->value);
    layout_place(stats->layout, link->track);
    layout_place(stats->layout, link->link.to);
    volume_add(&traffic->volume, volume_of_link(link));
    traffic->backward += link->link.duration < 0;

    uint32_t from = track_at(stats->defs, link->track)->process,
             to = track_at(stats->defs, link->link.to)->process;
    if (from != NONE && to != NONE && link_is_message(stats->defs, link)) {
        GROW_TO(stats->processes, stats->process_capacity, MAX(from, to));
        volume_add(&stats->processes[from].sent, volume_of_link(link));
        volume_add(&stats->processes[to].received, volume_of_link(link));
    }
}

void stats_add(struct stats *stats, const struct event *events, size_t count)
{
    call_stacks_add(stats->paths.stacks, events, count);
    for (size_t i = 0; i < count; i++) {
        const struct event *event = &events[i];
        if (event->kind == EVENT_ENTER) {
            add_enter(stats, event);
        } else if (event->kind == EVENT_LEAVE) {
            add_leave(stats, event);
        } else if (event->kind == EVENT_LINK) {
            add_link(stats, event);
        } else {
            layout_place(stats->layout, event->track);
            stats->instants += event->kind == EVENT_INSTANT;
            stats->samples += event->kind == EVENT_COUNTER;
        }
    }
}

static int compare_traffic(const void *left, const void *right)
{
    const struct traffic *a = left, *b = right;
    return COMPARE(a->value, b->value);
}

void stats_finish(struct stats *stats)
{
    path_times_finish(&stats->paths);
    if (stats->traffic_count)
        qsort(stats->traffic, stats->traffic_count, sizeof *stats->traffic, compare_traffic);
}

void stats_close(struct stats *stats)
{
    for (size_t i = 0; i < stats->tally_count; i++)
        for (size_t on = 0; on < PROCESSORS; on++)
            durations_free(&stats->tallies[i].durations[on]);
    for (size_t i = 0; i < stats->histogram_capacity; i++)
        for (size_t on = 0; on < PROCESSORS; on++)
            free(stats->histograms[i][on].bars);
    path_times_close(&stats->paths);
    open_states_free(&stats->open);
    free(stats->tallies);
    free(stats->histograms);
    free(stats->traffic);
    free(stats->tracks);
    free(stats->processes);
    free(stats->slots);
    map_free(&stats->deep);
    free(stats);
}
