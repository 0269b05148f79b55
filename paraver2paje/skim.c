/* The first reading, which passes over the lines that are in order and tell nothing new. */
#include "paraver2paje/plain.h"

static ALWAYS_INLINE bool is_known(const struct skim *skim, uint32_t track)
{
    return track < skim->capacity && skim->lasts[track];
}

static ALWAYS_INLINE bool skim_state(struct paraver *paraver, struct fields *fields, uint32_t timeline,
                                     int64_t begin, int64_t *end)
{
    struct event_type *states = &paraver->types.states;
    if (!fields_time(fields, end) || !fields_take(fields) || *end <= begin ||
        !is_known(&paraver->skim, types_track(&paraver->types, states, timeline)))
        return false;
    types_value(&paraver->types, states, fields_value(fields), false);
    return true;
}

static ALWAYS_INLINE bool skim_events(struct paraver *paraver, struct fields *fields, uint32_t timeline)
{
    do {
        struct event_type *type = take_pair(paraver, fields);
        if (!type || type->kind == CLASS_GUESSED)
            return false;
        if (type->kind < CLASS_GUESSED &&
            !is_known(&paraver->skim, types_track(&paraver->types, type, timeline)))
            return false;
    } while (*fields->end == ':');
    return true;
}

static void show_horizon(const struct skim *skim, struct events *out)
{
    events_add(out, EVENT_TOUCH, skim->horizon, skim->horizon_track, 0);
}

static ALWAYS_INLINE void learn_link(struct skim *skim, const struct event *link)
{
    skim->horizon = MAX(skim->horizon, link_place(link));
}

/* An arrow is never passed over, and whether it is late depends on the lines that were. */
static ALWAYS_INLINE const uint8_t *skim_message(struct paraver *paraver, struct fields *fields,
                                                 uint32_t from, int64_t sent, struct events *out)
{
    struct skim *skim = &paraver->skim;
    size_t before = out->count;
    if (skim->passed)
        show_horizon(skim, out);
    const uint8_t *next = parse_message(paraver, fields, from, sent, out);
    if (!next) {
        out->count = before;
        return NULL;
    }
    learn_link(skim, &out->items[out->count - 1]);
    skim->passed = false;
    return next;
}

/* Returns the start of the next line, or NULL if this one has to be read. */
static ALWAYS_INLINE const uint8_t *skim_line(struct paraver *paraver, const uint8_t *line,
                                              struct events *out)
{
    struct skim *skim = &paraver->skim;
    struct fields fields = fields_of(line);
    uint32_t timeline;
    int64_t time, end;
    if (UNLIKELY((uint8_t)(*line - '1') > 2) || !take_object(paraver, &fields, &timeline) ||
        !fields_time(&fields, &time))
        return NULL;
    if (*line == '3')
        return skim_message(paraver, &fields, timeline, time, out);
    end = time;
    if (UNLIKELY(time < skim->horizon || !is_known(skim, timeline)) ||
        !(*line == '2' ? skim_events(paraver, &fields, timeline)
                       : skim_state(paraver, &fields, timeline, time, &end)))
        return NULL;
    const uint8_t *next = fields_next_line(&fields);
    if (LIKELY(next)) {
        skim->horizon = time;
        skim->horizon_track = timeline;
        skim->passed = true;
        skim->lasts[timeline] = MAX(skim->lasts[timeline], end + 1);
    }
    return next;
}

/* It adds at most two events for each line at hand. */
static void skim_plain_lines(struct paraver *paraver, struct events *out)
{
    struct input *input = paraver->input;
    const uint8_t *line = input->at, *last = last_newline(input);
    uint64_t lines = 0;
    for (const uint8_t *next; last && line < last && (next = skim_line(paraver, line, out)); line = next)
        lines++;
    input->at += line - input->at;
    input->line += lines;
    if (paraver->skim.passed)
        show_horizon(&paraver->skim, out);
    paraver->skim.passed = false;
}

static void learn(struct skim *skim, const struct defs *defs, const struct event *event)
{
    if (event->kind == EVENT_LINK) {
        learn_link(skim, event);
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
    bool more = true;
    while (more && out->count < want && !paraver->reading->diagnostics->refusal) {
        skim_plain_lines(paraver, out);
        size_t first = out->count;
        more = paraver_read(paraver, stream, out, first + 1);
        for (size_t i = first; i < out->count; i++)
            learn(skim, defs, &out->items[i]);
    }
    for (uint32_t track = 0; !more && track < skim->capacity; track++)
        if (skim->lasts[track] && track_is_timeline(track_at(defs, track)))
            events_add(out, EVENT_TOUCH, skim->lasts[track] - 1, track, 0);
    return more;
}
