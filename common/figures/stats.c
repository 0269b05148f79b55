#include "common/figures/stats.h"

enum {
    SEARCHED_DEPTH = 16
};

struct frame {
    int64_t start, in_children;
    uint32_t tally;
    bool outermost; /* Of its name. */
};

struct stats *stats_open(const struct defs *defs, struct layout *layout)
{
    struct stats *stats = mem_zeroed(1, sizeof *stats);
    stats->defs = defs;
    stats->layout = layout;
    return stats;
}

static uint32_t tally_of(struct stats *stats, uint32_t value)
{
    GROW_TO(stats->slots, stats->slot_capacity, value);
    if (UNLIKELY(!stats->slots[value])) {
        GROW_TO(stats->tallies, stats->tally_capacity, stats->tally_count);
        stats->tallies[stats->tally_count++].value = value;
        stats->slots[value] = (uint32_t)stats->tally_count;
    }
    return stats->slots[value] - 1;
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
        totals->processor = timeline->kind == TRACK_DEVICE ? ON_GPU : ON_CPU;
    }
    return totals;
}

/* Whether no state of this name is open on the track. If so, a deep one is noted as open. */
static bool claim_outermost(struct stats *stats, const struct track_totals *totals, uint32_t track,
                            uint32_t tally)
{
    for (size_t i = 0; i < MIN(totals->depth, SEARCHED_DEPTH); i++)
        if (totals->frames[i].tally == tally)
            return false;
    if (LIKELY(totals->depth < SEARCHED_DEPTH))
        return true;
    struct key key = {track, tally, 0};
    struct map_slot *slot = map_slot(&stats->deep, key);
    bool absent = slot->value == MAP_ABSENT;
    map_fill(&stats->deep, slot, key, 0);
    return absent;
}

static void add_enter(struct stats *stats, const struct event *enter)
{
    struct track_totals *totals = totals_of(stats, enter);
    uint32_t tally = tally_of(stats, enter->value);
    bool outermost = claim_outermost(stats, totals, enter->track, tally);
    GROW_TO(totals->frames, totals->capacity, totals->depth);
    totals->frames[totals->depth++] = (struct frame){enter->time, 0, tally, outermost};
}

static void add_leave(struct stats *stats, const struct event *leave)
{
    struct track_totals *totals = &stats->tracks[leave->track];
    const struct frame *frame = &totals->frames[--totals->depth];
    struct tally *tally = &stats->tallies[frame->tally];
    int64_t duration = leave->time - frame->start;

    tally->exclusive[totals->processor] += (uint64_t)(duration - frame->in_children);
    tally->inclusive[totals->processor] += frame->outermost ? (uint64_t)duration : 0;
    durations_add(&tally->durations[totals->processor], duration, &stats->duration_bytes);
    if (stats->with_histograms) {
        GROW_TO(stats->histograms, stats->histogram_capacity, frame->tally);
        histogram_add(&stats->histograms[frame->tally][totals->processor], leave->track, frame->start,
                      leave->time, &stats->histogram_bytes);
    }
    if (totals->depth)
        totals->frames[totals->depth - 1].in_children += duration;
    else
        totals->in_states += duration;
    if (UNLIKELY(totals->depth >= SEARCHED_DEPTH) && frame->outermost)
        map_take(&stats->deep, (struct key){leave->track, frame->tally, 0});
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
    for (size_t i = 0; i < stats->track_capacity; i++)
        free(stats->tracks[i].frames);
    free(stats->tallies);
    free(stats->histograms);
    free(stats->traffic);
    free(stats->tracks);
    free(stats->processes);
    free(stats->slots);
    map_free(&stats->deep);
    free(stats);
}
