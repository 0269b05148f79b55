#include "common/figures/activity.h"

static enum time_use use_of(const struct value *value)
{
    return value_is_mpi_call(value)                            ? USE_MPI
           : value->meaning.construct == CONSTRUCT_NOT_CREATED ? USE_ABSENT
                                                               : USE_WORK;
}

/* A thread that is defined late needs its container even if the filters keep none of its events. */
static void meet_track(struct activity *activity, const struct event *first)
{
    const struct writing *writing = activity->writing;
    const struct track *track = track_at(writing->defs, first->track);
    if (track->kind == TRACK_SIDE)
        track = track_at(writing->defs, track->owner);
    bool kept = writing->keeps_track(writing->selection, first->track);
    activity->tracks[first->track] = (struct track_activity){.known = true, .kept = kept};
    if (kept && track->kind == TRACK_THREAD && track->process != NONE && track->node == NONE &&
        window_not_past(&writing->window, first->time))
        layout_place(writing->layout, track->owner);
}

static void end_state(struct activity *activity, struct track_activity *track, int64_t time)
{
    const struct time_window *window = &activity->writing->window;
    const struct value *value = value_at(activity->writing->defs, track->value);
    enum time_use use = use_of(value);
    track->calls += use == USE_MPI;
    track->initializes |= value->call.kind == CALL_INIT;
    track->time[use] += window_clip(window, time) - window_clip(window, track->since);
    track->level = 0;
    if (use == USE_MPI && track->kept &&
        (track->recorded ? track->recorded_inside : window_has(window, time))) {
        GROW_TO(activity->calls, activity->call_capacity, track->value);
        activity->calls[track->value]++;
    }
}

static void add_collective(struct activity *activity, const struct event *event)
{
    const struct collective *call = &event->collective;
    struct collective_total *total = &activity->collectives[call->operation][call->nonblocking];
    total->calls++;
    if (event->flags & FLAG_SIZE) {
        total->sized++;
        total->sent += call->sent;
        total->received += call->received;
    }
}

void activity_add(struct activity *activity, const struct event *events, size_t count)
{
    const struct defs *defs = activity->writing->defs;
    for (const struct event *event = events; event < events + count; event++) {
        if (event->kind > EVENT_LEAVE && event->kind != EVENT_COLLECTIVE)
            continue;
        GROW_TO(activity->tracks, activity->track_capacity, event->track);
        struct track_activity *track = &activity->tracks[event->track];
        if (UNLIKELY(!track->known))
            meet_track(activity, event);
        if (event->kind == EVENT_ENTER) {
            track->depth++;
            if (!track->level && use_of(value_at(defs, event->value)) != USE_WORK) {
                track->since = event->time;
                track->value = event->value;
                track->level = track->depth;
                track->recorded = false;
            }
        } else if (event->kind == EVENT_LEAVE) {
            if (track->depth-- == track->level)
                end_state(activity, track, event->time);
        } else {
            track->recorded = true;
            track->recorded_inside = window_has(&activity->writing->window, event->time);
            if (track->kept && track->recorded_inside)
                add_collective(activity, event);
        }
    }
}

void activity_finish(struct activity *activity)
{
    for (uint32_t id = 0; id < activity->track_capacity; id++) {
        const struct track_activity *side = &activity->tracks[id];
        if (!side->known || track_at(activity->writing->defs, id)->kind != TRACK_SIDE)
            continue;
        struct track_activity *timeline = &activity->tracks[track_at(activity->writing->defs, id)->owner];
        for (size_t use = 0; use < TIME_USES; use++)
            timeline->time[use] = MAX(timeline->time[use], side->time[use]);
        timeline->calls = MAX(timeline->calls, side->calls);
        timeline->initializes |= side->initializes;
        timeline->known = true;
    }
}

/* Under a window, only --analyse reads the whole trace. Without it the first thread is taken, since what else
 * has been read depends on the index. */
struct thread_standing activity_standing(const struct activity *activity, uint32_t timeline)
{
    const struct writing *writing = activity->writing;
    struct thread_standing standing = {.number = track_at(writing->defs, timeline)->number};
    bool has_window = writing->window.from > 0 || writing->window.to != INT64_MAX;
    if (timeline < activity->track_capacity && (writing->analysis || !has_window)) {
        standing.initializes = activity->tracks[timeline].initializes;
        standing.calls = activity->tracks[timeline].calls;
    }
    return standing;
}

void activity_free(struct activity *activity)
{
    free(activity->tracks);
    free(activity->calls);
}
