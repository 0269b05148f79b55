#include "common/figures/repeats.h"

static void release_end(struct repeat_filter *filter, struct repeat_track *track)
{
    if (track->holds_end)
        events_add(&filter->kept, EVENT_LEAVE, track->enter.time, track->enter.track, NONE);
    track->holds_end = false;
}

/* Returns whether the start or end of a state is to be handed on now. */
static bool passes_filter(struct repeat_filter *filter, const struct event *event)
{
    GROW_TO(filter->tracks, filter->capacity, event->track);
    struct repeat_track *track = &filter->tracks[event->track];
    bool enters = event->kind == EVENT_ENTER, at_once = event->time == track->enter.time;
    if (at_once && (enters ? track->holds_end && event->value == track->enter.value : track->is_last)) {
        track->holds_end = !enters;
        track->is_last = enters;
        return false;
    }
    release_end(filter, track);
    track->is_last = enters;
    if (enters)
        track->enter = *event;
    return true;
}

const struct events *repeat_filter_take(struct repeat_filter *filter, const struct event *events,
                                        size_t count)
{
    filter->kept.count = 0;
    for (const struct event *event = events; event < events + count; event++)
        if (event->kind > EVENT_LEAVE || passes_filter(filter, event))
            events_copy(&filter->kept, event);
    return &filter->kept;
}

const struct events *repeat_filter_finish(struct repeat_filter *filter)
{
    filter->kept.count = 0;
    for (size_t i = 0; i < filter->capacity; i++)
        release_end(filter, &filter->tracks[i]);
    return &filter->kept;
}

void repeat_filter_free(struct repeat_filter *filter)
{
    free(filter->tracks);
    events_free(&filter->kept);
}
