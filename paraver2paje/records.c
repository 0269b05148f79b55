#include "paraver2paje/records.h"

#include <string.h>

static const struct flaw_kind flaw_backward_state = {.what = "states that end no later than they begin",
                                                     .advice = "they are left out"};
static const struct flaw_kind flaw_undeclared = {.what = "records of threads that the header lacks",
                                                 .advice =
                                                     "they get timelines here, though Paraver drops them"};

static ALWAYS_INLINE bool is_negative(const struct paraver *paraver, struct record record, size_t field)
{
    return record.unusual && paraver->lines.unusual.negative[field];
}

static ALWAYS_INLINE struct event *add_state(struct types *types, const uint64_t *fields, uint32_t timeline,
                                             int64_t duration, struct events *out)
{
    struct event *interval = events_add(out, EVENT_INTERVAL, (int64_t)fields[FIELD_TIME],
                                        types_track(types, &types->states, timeline),
                                        types_value(types, &types->states, fields[STATE_VALUE], false));
    interval->interval.duration = duration;
    interval->flags =
        types->options->state_flags | (duration < types->options->min_state_ticks ? FLAG_HIDDEN : 0);
    return interval;
}

static NEVER_INLINE void add_rare_pair(struct types *types, struct event_type *type, uint32_t timeline,
                                       int64_t time, struct number number, struct events *out)
{
    if (type->kind == CLASS_LEFT_OUT || !types_keep_value(types, type, number.whole))
        events_add(out, EVENT_TOUCH, time, timeline, 0);
    else if (type->kind == CLASS_INSTANT)
        events_add_sample(out, EVENT_INSTANT, time, timeline, type->type, number)->value =
            types_value(types, type, number.whole, number.form == NUMBER_INTEGER);
    else
        events_add_sample(out, EVENT_COUNTER, time, timeline, type->type,
                          type->divisor > 0 ? number_real(number_as_real(number) / type->divisor) : number);
}

static ALWAYS_INLINE void add_pairs(struct paraver *paraver, struct record record, uint32_t timeline,
                                    struct events *out)
{
    struct types *types = &paraver->types;
    int64_t time = (int64_t)record.fields[FIELD_TIME];
    bool new_set = false; /* When Extrae changes to another set of counters, it starts each with a 0. */
    size_t first = out->count;
    for (size_t at = COMMON_FIELDS; at < record.count; at += 2) {
        struct event_type *type = types_peek(types, record.fields[at]);
        type = LIKELY(type) ? type : types_find(types, record.fields[at]);
        uint64_t value = record.fields[at + 1];
        bool negative = is_negative(paraver, record, at + 1);
        struct number number = negative ? number_integer((int64_t)value) : number_whole(value);
        type->uses++;
        if (type->kind <= CLASS_FLAT_OR_NESTED)
            events_add(out, EVENT_SWITCH, time, types_track(types, type, timeline),
                       value ? types_value(types, type, value, negative) : NONE)
                ->flat = (struct flat){type->index, .nested = type->kind == CLASS_NESTED};
        else if (type->plain_counter)
            events_add_sample(out, EVENT_COUNTER, time, timeline, type->type, number)->sample.restarts =
                new_set && !value;
        else {
            new_set |= type->number == EXTRAE_COUNTER_SET;
            add_rare_pair(types, type, timeline, time, number, out);
        }
        if (UNLIKELY(type->of_collectives))
            operations_take(&paraver->operations, types, timeline, time, type, value, out);
    }
    if (paraver->callers.labelled)
        callers_take(&paraver->callers, types, record.fields + COMMON_FIELDS, record.count - COMMON_FIELDS,
                     out, first);
}

/* Returns its `serial`, a digest of the record, so that every reading gives the same. */
static NEVER_INLINE uint64_t add_posting(const uint64_t *fields, uint32_t to, struct events *out)
{
    struct event *event = events_add(out, EVENT_LINK, 0, to, LINK_PTP);
    event->link = (struct link){
        .serial = key_of_text(0, (const char *)fields, MESSAGE_FIELDS * sizeof *fields).b, .to = to};
    event->flags = FLAG_POSTING;
    link_set_times(event, (int64_t)fields[MESSAGE_POSTED],
                   (int64_t)MAX(fields[MESSAGE_POSTED], fields[MESSAGE_ARRIVED]));
    return event->link.serial;
}

/* As Paraver draws it: from the logical send to the later of the two receives. */
static ALWAYS_INLINE void add_message(const struct paraver *paraver, struct record record, uint32_t from,
                                      uint32_t to, struct events *out)
{
    const uint64_t *fields = record.fields;
    uint64_t size = is_negative(paraver, record, MESSAGE_SIZE) ? 0 : fields[MESSAGE_SIZE];
    uint64_t tag =
        is_negative(paraver, record, MESSAGE_TAG) ? (uint32_t)fields[MESSAGE_TAG] : fields[MESSAGE_TAG];
    uint64_t serial = UNLIKELY(paraver->types.needs & NEED_POSTINGS) ? add_posting(fields, to, out) : 0;
    struct event *event = events_add(out, EVENT_LINK, 0, from, LINK_PTP);
    event->link = (struct link){.size = size, .mark = tag, .serial = serial, .to = to, .tag = (uint32_t)tag};
    event->flags =
        FLAG_SIZE | FLAG_TAG | (size < paraver->types.options->min_message_bytes ? FLAG_HIDDEN : 0);
    link_set_times(event, (int64_t)fields[FIELD_TIME],
                   (int64_t)MAX(fields[MESSAGE_POSTED], fields[MESSAGE_ARRIVED]));
}

/* A line that is no state, event or message. */
static void take_other_line(struct paraver *paraver, struct record record)
{
    const char *text = record.count ? NULL : paraver->lines.unusual.text;
    if (text && (*text == 'c' || *text == 'C'))
        operations_declare(paraver->reading->defs, &paraver->objects, text + 1);
    if (text && (*text == 'i' || *text == 'I'))
        operations_declare_inter(&paraver->operations, paraver->reading->defs, text + 1);
    if (text && (!*text || *text == '#' || (strchr("cCiI", *text) && text[1] == ':')))
        return;
    if (paraver->lines.unusual.earlier)
        return;
    if (!text && record.fields[FIELD_KIND] == RECORD_OLD_COLLECTIVE)
        diagnostics_named_flaw(paraver->reading->diagnostics, &flaw_not_drawn,
                               "obsolete collectives, record 4", 1);
    else
        lines_damage(&paraver->lines, 1, "is not a kind of record (1, 2 or 3)");
}

static uint32_t any_timeline(struct paraver *paraver, const uint64_t *object, bool *undeclared)
{
    *undeclared |= objects_find(&paraver->objects, object) == NONE;
    return objects_define(paraver->reading->defs, object);
}

static NEVER_INLINE void take_checked(struct paraver *paraver, struct record record, struct events *out)
{
    struct diagnostics *diagnostics = paraver->reading->diagnostics;
    const uint64_t *fields = record.fields, kind = record.count ? fields[FIELD_KIND] : 0;
    if (kind < RECORD_STATE || kind > RECORD_MESSAGE) {
        take_other_line(paraver, record);
        return;
    }
    record.count = (uint32_t)record_check(&paraver->lines, record);
    if (!record.count)
        return;
    if (kind == RECORD_STATE && fields[STATE_END] <= fields[FIELD_TIME]) {
        if (fields[STATE_END] < fields[FIELD_TIME])
            diagnostics_flaw(diagnostics, &flaw_backward_state, 1);
        else
            diagnostics_named_flaw(diagnostics, &flaw_not_drawn, "states of no length", 1);
        return;
    }
    bool undeclared = false, endless = fields[STATE_END] == UINT64_MAX;
    uint32_t timeline = any_timeline(paraver, fields + FIELD_OBJECT, &undeclared);
    if (kind == RECORD_EVENTS)
        add_pairs(paraver, record, timeline, out);
    else if (kind == RECORD_MESSAGE)
        add_message(paraver, record, timeline, any_timeline(paraver, fields + MESSAGE_RECEIVER, &undeclared),
                    out);
    else
        add_state(&paraver->types, fields, timeline,
                  endless ? 0 : (int64_t)(fields[STATE_END] - fields[FIELD_TIME]), out)
            ->interval.endless = endless;
    diagnostics_flaw(diagnostics, &flaw_undeclared, undeclared && !paraver->lines.unusual.earlier);
}

/* A plain line with the right number of fields and threads of the header needs no other check. */
static ALWAYS_INLINE bool take_plain(struct paraver *paraver, struct record record, struct events *out)
{
    const uint64_t *fields = record.fields, kind = fields[FIELD_KIND];
    uint32_t timeline = objects_find(&paraver->objects, fields + FIELD_OBJECT);
    if (UNLIKELY(record.unusual || timeline == NONE))
        return false;
    if (kind == RECORD_EVENTS && LIKELY(record_has_whole_pairs(record))) {
        add_pairs(paraver, record, timeline, out);
    } else if (kind == RECORD_STATE &&
               LIKELY(record.count == STATE_FIELDS && fields[STATE_END] > fields[FIELD_TIME])) {
        add_state(&paraver->types, fields, timeline, (int64_t)(fields[STATE_END] - fields[FIELD_TIME]), out);
    } else {
        bool message = kind == RECORD_MESSAGE && record.count == MESSAGE_FIELDS;
        uint32_t to = message ? objects_find(&paraver->objects, fields + MESSAGE_RECEIVER) : NONE;
        if (UNLIKELY(to == NONE))
            return false;
        add_message(paraver, record, timeline, to, out);
    }
    return true;
}

NEVER_INLINE void records_take(struct paraver *paraver, struct record record, struct events *out)
{
    if (!take_plain(paraver, record, out))
        take_checked(paraver, record, out);
}

static bool read_batch(struct paraver *paraver, struct events *out, size_t want)
{
    forget_batch(paraver);
    for (;;) {
        struct lines *lines = &paraver->lines;
        size_t next = lines->next;
        while (next < lines->block->lines && out->count < want &&
               take_plain(paraver, lines_plain(lines, next), out))
            next++;
        lines->next = next;
        if (batch_is_done(paraver, out, want))
            return true;
        struct record record = lines_next(lines);
        if (!record.fields)
            return false;
        records_take(paraver, record, out);
    }
}

/* What the first reading has learnt of the whole file is told at the start of the next, so that a window
 * which ends early tells it too. */
bool paraver_read(void *reader, uint32_t stream, struct events *out, size_t want)
{
    struct paraver *paraver = reader;
    struct extent *extent = &paraver->extent;
    (void)stream;
    if (extent->whole && lines_number(&paraver->lines) == paraver->header_lines)
        extent_report(extent, paraver->reading->diagnostics);
    bool more = read_batch(paraver, out, want);
    if (!extent->whole)
        extent_note_events(extent, out->items, out->count);
    extent->whole |= !more;
    return more;
}
