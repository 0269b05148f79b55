/* The first reading, which passes over the lines that are in order and tell nothing new. */
#include "paraver2paje/records.h"

/* Whether a state of the type has been seen on the timeline. */
static ALWAYS_INLINE bool is_in_use(const int64_t *lasts, const struct event_type *type, uint32_t timeline)
{
    return timeline < type->track_capacity && type->tracks[timeline] && lasts[type->tracks[timeline] - 1];
}

static ALWAYS_INLINE bool pairs_are_known(const struct types *types, const int64_t *lasts,
                                          struct record record, uint32_t timeline)
{
    const uint64_t *pair = record.fields + COMMON_FIELDS;
    do {
        const struct event_type *type = types_peek(types, *pair);
        if (UNLIKELY(!type) ||
            (type->kind <= CLASS_FLAT_OR_NESTED &&
             UNLIKELY(type->kind == CLASS_FLAT_OR_NESTED || !is_in_use(lasts, type, timeline))))
            return false;
    } while ((pair += 2) < record.fields + record.count);
    return true;
}

static ALWAYS_INLINE bool state_is_known(const struct types *types, const int64_t *lasts,
                                         struct record record, uint32_t timeline)
{
    const uint64_t *fields = record.fields;
    return record.count == STATE_FIELDS && fields[STATE_END] > fields[FIELD_TIME] &&
           is_in_use(lasts, &types->states, timeline);
}

/* Passes over lines of the block for as long as they need no events. */
static NEVER_INLINE void pass_over_lines(struct paraver *restrict paraver, int64_t *restrict lasts)
{
    struct lines *lines = &paraver->lines;
    size_t next = lines->next;
    int64_t horizon = paraver->skim.horizon;
    for (; next < lines->block->lines; next++) {
        struct record record = lines_plain(lines, next);
        uint32_t timeline = objects_find(&paraver->objects, record.fields + FIELD_OBJECT);
        int64_t time = (int64_t)record.fields[FIELD_TIME], end = time;
        if (UNLIKELY(timeline == NONE || time < horizon || !lasts[timeline]))
            break;
        if (record.fields[FIELD_KIND] == RECORD_STATE &&
            LIKELY(state_is_known(&paraver->types, lasts, record, timeline)))
            end = (int64_t)record.fields[STATE_END];
        else if (record.fields[FIELD_KIND] != RECORD_EVENTS || !record_has_whole_pairs(record) ||
                 !pairs_are_known(&paraver->types, lasts, record, timeline))
            break;
        horizon = time;
        extent_note(&paraver->extent, end);
        lasts[timeline] = MAX(lasts[timeline], end + 1);
    }
    lines->next = next;
    paraver->skim.horizon = horizon;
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

static bool starts_track(const struct skim *skim, const struct event *event)
{
    bool is_state = event->kind == EVENT_SWITCH || event->kind == EVENT_INTERVAL;
    return is_state && event->value != NONE && (event->track >= skim->capacity || !skim->lasts[event->track]);
}

/*
 * Values are defined only by late lines, whose events are kept, and by those that put a track in use, which
 * the selection goes by. So their ids do not depend on which other lines are decoded. A line is
 * known to be of the second kind only once it is decoded, and is then decoded again.
 */
static void decode_line(struct paraver *paraver, struct record record, struct events *out)
{
    size_t first = out->count;
    bool again = false;
    paraver->types.unnamed = (int64_t)record.fields[FIELD_TIME] >= paraver->skim.horizon;
    records_take(paraver, record, out);
    for (size_t i = first; paraver->types.unnamed && i < out->count; i++)
        again |= starts_track(&paraver->skim, &out->items[i]);
    paraver->types.unnamed = false;
    if (again) {
        out->count = first;
        forget_batch(paraver); /* What it remembers may be among those events. */
        records_take(paraver, record, out);
    }
}

bool paraver_skim(void *reader, uint32_t stream, struct events *out, size_t want)
{
    struct paraver *paraver = reader;
    struct skim *skim = &paraver->skim;
    const struct defs *defs = paraver->reading->defs;
    (void)stream;
    forget_batch(paraver);
    while (!batch_is_done(paraver, out, want)) {
        GROW_TO(skim->lasts, skim->capacity, defs->tracks.count);
        size_t from = paraver->lines.next;
        pass_over_lines(paraver, skim->lasts);
        if (paraver->lines.next > from) /* Whether the next record is late depends on those. */
            events_add(
                out, EVENT_TOUCH, skim->horizon,
                objects_find(&paraver->objects,
                             lines_plain(&paraver->lines, paraver->lines.next - 1).fields + FIELD_OBJECT),
                0);
        struct record record = lines_next(&paraver->lines);
        if (!record.fields) {
            paraver->extent.whole = true;
            for (uint32_t track = 0; track < skim->capacity; track++)
                if (skim->lasts[track] && track_is_timeline(track_at(defs, track)))
                    events_add(out, EVENT_TOUCH, skim->lasts[track] - 1, track, 0)->flags = FLAG_SURVEY;
            return false;
        }
        size_t first = out->count;
        decode_line(paraver, record, out);
        extent_note_events(&paraver->extent, out->items + first, out->count - first);
        for (size_t i = first; i < out->count; i++)
            learn(skim, defs, &out->items[i]);
    }
    return true;
}
