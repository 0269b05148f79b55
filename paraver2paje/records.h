/* From the numbers of a record to events. Both parsers of lines end here. */
#ifndef TOPAJE_PARAVER_RECORDS_H
#define TOPAJE_PARAVER_RECORDS_H

#include "paraver2paje/operations.h"
#include "paraver2paje/spellings.h"
#include "paraver2paje/types.h"

enum {
    CACHE_BITS = 13
};

struct skim {
    int64_t horizon; /* The latest time so far. */
    uint32_t horizon_track;
    bool passed; /* Lines were passed over since the last event. */
    int64_t
        *lasts; /* For each track that has been seen in use, not 0; for a timeline, its last time plus 1. */
    size_t capacity;
};

struct paraver {
    struct reading *reading;
    struct input *input;
    uint64_t header_lines;
    struct labels labels;
    struct objects objects;
    struct types types;
    struct operations operations;
    struct skim skim;
    bool counting; /* Every pair of an event line becomes an INSTANT whose sample's `type` is its type's
                      index. */

    struct spellings spellings;
    struct cached_type {
        uint64_t digits;
        struct event_type *type;
    } cached_types[1 << CACHE_BITS];
};

bool paraver_read(void *reader, uint32_t stream, struct events *out, size_t want);
bool paraver_skim(void *reader, uint32_t stream, struct events *out, size_t want);
/* Reads lines at hand for as long as they are plain records, and `out` has fewer than `want` events. */
void parse_plain_lines(struct paraver *paraver, struct events *out, size_t want);
/* Reads any line, or reports it. */
void parse_any_line(struct paraver *paraver, const char *line, struct events *out);

static ALWAYS_INLINE struct event *add_state(struct paraver *paraver, uint32_t timeline, int64_t begin,
                                             int64_t end, uint64_t state, struct events *out)
{
    struct event_type *states = &paraver->types.states;
    struct event *interval =
        events_add(out, EVENT_INTERVAL, begin, types_track(&paraver->types, states, timeline),
                   types_value(&paraver->types, states, state, false));
    const struct paraver_options *options = paraver->types.options;
    interval->interval.duration = end - begin;
    interval->flags = options->state_flags | (end - begin < options->min_state_ticks ? FLAG_HIDDEN : 0);
    return interval;
}

static inline void add_rare_pair(struct paraver *paraver, uint32_t timeline, int64_t time,
                                 struct event_type *type, uint64_t value, bool negative, struct events *out)
{
    if (paraver->counting) {
        events_add(out, EVENT_INSTANT, time, timeline, NONE)->sample.type = type->index;
    } else if (type->kind == CLASS_LEFT_OUT ||
               (type->filtered && !types_keep_value(&paraver->types, type, value))) {
        events_add(out, EVENT_TOUCH, time, timeline, 0);
    } else {
        struct number number = negative ? number_integer((int64_t)value) : number_whole(value);
        if (type->kind == CLASS_INSTANT)
            events_add_sample(out, EVENT_INSTANT, time, timeline, type->type, number)->value =
                types_value(&paraver->types, type, value, negative);
        else
            events_add_sample(out, EVENT_COUNTER, time, timeline, type->type,
                              type->divisor > 0 ? number_real(number_as_real(number) / type->divisor)
                                                : number);
    }
}

static ALWAYS_INLINE void add_pair(struct paraver *paraver, uint32_t timeline, int64_t time,
                                   struct event_type *type, uint64_t value, bool negative, struct events *out)
{
    if (type->kind <= CLASS_GUESSED && LIKELY(!paraver->counting)) {
        struct event *turn = events_add(out, EVENT_SWITCH, time, types_track(&paraver->types, type, timeline),
                                        value ? types_value(&paraver->types, type, value, negative) : NONE);
        turn->flat = (struct flat){type->index, type->kind == CLASS_NESTED};
    } else if (type->plain_counter && !negative && LIKELY(!paraver->counting)) {
        events_add_sample(out, EVENT_COUNTER, time, timeline, type->type, number_whole(value));
    } else {
        add_rare_pair(paraver, timeline, time, type, value, negative, out);
    }
    if (UNLIKELY(type->of_collectives))
        operations_take(&paraver->operations, &paraver->types, timeline, time, type, value, out);
}

struct message {
    uint32_t from, to;
    int64_t sent, posted, arrived;
    uint64_t size, tag;
};

/* Returns its `serial`, a digest of the record, so that every reading gives the same. */
static inline uint64_t add_posting(struct message message, struct events *out)
{
    const uint64_t fields[] = {(uint64_t)message.from << 32 | message.to, (uint64_t)message.sent,
                               (uint64_t)message.posted, (uint64_t)message.arrived, message.size};
    struct event *event = events_add(out, EVENT_LINK, 0, message.to, LINK_PTP);
    event->link =
        (struct link){.serial = key_of_text(0, (const char *)fields, sizeof fields).b, .to = message.to};
    event->flags = FLAG_POSTING;
    link_set_times(event, message.posted, MAX(message.posted, message.arrived));
    return event->link.serial;
}

/* As Paraver draws it: from the logical send to the later of the two receives. */
static inline void add_message(const struct paraver *paraver, struct message message, struct events *out)
{
    uint64_t serial = UNLIKELY(paraver->types.needs & NEED_POSTINGS) ? add_posting(message, out) : 0;
    struct event *event = events_add(out, EVENT_LINK, 0, message.from, LINK_PTP);
    event->link = (struct link){.size = message.size,
                                .mark = message.tag,
                                .serial = serial,
                                .to = message.to,
                                .tag = (uint32_t)message.tag};
    event->flags =
        FLAG_SIZE | FLAG_TAG | (message.size < paraver->types.options->min_message_bytes ? FLAG_HIDDEN : 0);
    link_set_times(event, message.sent, MAX(message.posted, message.arrived));
}

#endif
