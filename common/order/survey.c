#include "common/order/survey.h"

void survey_note(struct survey *survey, const struct defs *defs, const struct events *batch)
{
    for (; survey->count < defs->tracks.count; survey->count++) {
        GROW_TO(survey->tracks, survey->capacity, survey->count);
        survey->tracks[survey->count] = (struct track_survey){.first = INT64_MAX, .last = INT64_MIN};
    }
    for (const struct event *event = batch->items, *end = event + batch->count; event < end; event++) {
        if (UNLIKELY(event->kind == EVENT_LINK || event->flags & FLAG_REMOTE)) {
            bool drawn = event->kind == EVENT_LINK && !(event->flags & FLAG_POSTING);
            int64_t other = drawn ? link_place(event) : event->time;
            survey->first_link = MIN(survey->first_link, other);
            survey->last_link = MAX(survey->last_link, event->time);
            continue;
        }
        struct track_survey *track = &survey->tracks[event->track];
        int64_t last = event->time + (event->interval.duration & -(int64_t)(event->kind == EVENT_INTERVAL));
        track->first = MIN(track->first, event->time);
        track->last = MAX(track->last, last);
        bool turn = event->kind == EVENT_SWITCH, push = event->value != NONE;
        track->depth += (uint32_t)((turn & push) - (turn & !push & (track->depth > 0)));
        track->used |= push;
        track->deep |= track->depth > 1;
    }
}

void survey_note_late(struct survey *survey, const struct events *late)
{
    for (size_t i = 0; i < late->count; i++)
        survey->tracks[late->items[i].track].disordered |= late->items[i].kind == EVENT_SWITCH;
}

static struct type *type_that_may_nest(const struct defs *defs, size_t track)
{
    struct type *type = type_at(defs, track_at(defs, (uint32_t)track)->type);
    return type->may_nest ? type : NULL;
}

bool survey_must_repeat(struct survey *survey, const struct defs *defs)
{
    bool repeat = false;
    for (size_t i = 0; i < survey->count; i++)
        repeat |= survey->tracks[i].disordered && type_that_may_nest(defs, i);
    for (size_t i = 0; repeat && i < survey->count; i++) {
        survey->tracks[i].depth = 0;
        survey->tracks[i].deep = false;
    }
    return repeat;
}

void survey_finish(struct survey *survey, struct defs *defs)
{
    for (uint32_t i = 0; i < survey->count; i++) {
        if (track_at(defs, i)->kind == TRACK_SIDE && track_node(defs, track_at(defs, i)) == NONE) {
            struct track_survey *timeline = &survey->tracks[track_at(defs, i)->owner];
            timeline->first = MIN(timeline->first, survey->tracks[i].first);
        }
    }
    for (size_t i = 0; i < survey->count; i++)
        if (type_that_may_nest(defs, i) && survey->tracks[i].deep)
            type_that_may_nest(defs, i)->nested = true;
    for (size_t i = 0; i < survey->count; i++)
        if (type_that_may_nest(defs, i) && survey->tracks[i].depth)
            type_that_may_nest(defs, i)->nested = false;
}

void survey_span(const struct survey *survey, int64_t *first, int64_t *last)
{
    *first = survey->first_link;
    *last = survey->last_link;
    for (size_t i = 0; i < survey->count; i++) {
        *first = MIN(*first, survey->tracks[i].first);
        *last = MAX(*last, survey->tracks[i].last);
    }
    if (*first > *last)
        *first = *last = 0;
}

void survey_free(struct survey *survey)
{
    free(survey->tracks);
}
