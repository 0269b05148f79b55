/* The first reading, which passes over the lines that are in order and tell nothing new. */
#include "paraver2paje/records.h"

static ALWAYS_INLINE bool is_known(const struct skim *skim, uint32_t track)
{
    return track < skim->capacity && skim->lasts[track];
}

static ALWAYS_INLINE bool state_is_known(struct paraver *paraver, struct record record, uint32_t timeline)
{
    struct types *types = &paraver->types;
    if (record.count != STATE_FIELDS || record.fields[STATE_END] <= record.fields[FIELD_TIME] ||
        !is_known(&paraver->skim, types_track(types, &types->states, timeline)))
        return false;
    types_value(types, &types->states, record.fields[STATE_VALUE], false);
    return true;
}

static ALWAYS_INLINE bool pairs_are_known(struct paraver *paraver, struct record record, uint32_t timeline)
{
    if (!record_has_whole_pairs(record))
        return false;
    for (size_t at = COMMON_FIELDS; at < record.count; at += 2) {
        struct event_type *type = types_find(&paraver->types, record.fields[at]);
        if (type->kind == CLASS_GUESSED ||
            (type->kind < CLASS_GUESSED &&
             !is_known(&paraver->skim, types_track(&paraver->types, type, timeline))))
            return false;
    }
    return true;
}

/* Returns the record's timeline if it needs no events; else NONE. */
static ALWAYS_INLINE uint32_t pass_over(struct paraver *paraver, struct record record)
{
    struct skim *skim = &paraver->skim;
    const uint64_t *fields = record.fields, kind = fields[FIELD_KIND];
    uint32_t timeline = objects_find(&paraver->objects, fields + FIELD_OBJECT);
    int64_t time = (int64_t)fields[FIELD_TIME];
    if (UNLIKELY(record.unusual || time < skim->horizon || !is_known(skim, timeline)) ||
        !(kind == RECORD_EVENTS ? pairs_are_known(paraver, record, timeline)
                                : kind == RECORD_STATE && state_is_known(paraver, record, timeline)))
        return NONE;
    skim->horizon = time;
    skim->lasts[timeline] =
        MAX(skim->lasts[timeline], (kind == RECORD_STATE ? (int64_t)fields[STATE_END] : time) + 1);
    return timeline;
}

static void learn(struct skim *skim, const struct defs *defs, const struct event *event)
{
    if (event->kind == EVENT_LINK) {
        skim->horizon = MAX(skim->horizon, link_place(event));
        return;
    }
    skim->horizon = MAX(skim->horizon, event->time);
    GROW_TO(skim->lasts, skim->capacity, event->track);
    uint32_t timeline = track_at(defs, event->track)->owner; /* Its id is lower. */
    skim->lasts[timeline] = MAX(skim->lasts[timeline], event->time + 1);
    if (event->track != timeline && event->value != NONE)
        skim->lasts[event->track] = 1;
}

bool paraver_skim(void *reader, uint32_t stream, struct events *out, size_t want)
{
    struct paraver *paraver = reader;
    struct skim *skim = &paraver->skim;
    const struct defs *defs = paraver->reading->defs;
    (void)stream;
    paraver->operations.call.begun = false;
    while (!batch_is_done(paraver, out, want)) {
        struct record record;
        uint32_t passed = NONE;
        for (uint32_t timeline; (record = lines_next(&paraver->lines)).fields &&
                                (timeline = pass_over(paraver, record)) != NONE;)
            passed = timeline;
        if (!record.fields) {
            for (uint32_t track = 0; track < skim->capacity; track++)
                if (skim->lasts[track] && track_is_timeline(track_at(defs, track)))
                    events_add(out, EVENT_TOUCH, skim->lasts[track] - 1, track, 0);
            return false;
        }
        if (passed != NONE) /* Whether this record is late depends on those. */
            events_add(out, EVENT_TOUCH, skim->horizon, passed, 0);
        size_t first = out->count;
        records_take(paraver, record, out);
        for (size_t i = first; i < out->count; i++)
            learn(skim, defs, &out->items[i]);
    }
    return true;
}
