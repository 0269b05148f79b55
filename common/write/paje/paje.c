/* The body of a Paje file. The ids of its lines are those of the header in paje_header.c. */
#include <ctype.h>

#include "common/base/prefetch.h"
#include "common/write/paje/link_types.h"

enum {
    THOUSAND = 1000,
    MILLION = 1000000,
    MANY_TRACKS = 512,
};

struct name {
    const char *text;
    size_t length;
};

struct paje {
    struct output *output;
    struct paje_defs defs;
    uint16_t extras;           /* The flags that bring extra fields. */
    uint32_t field_mask;       /* All ones if the trace declares fields, which attributes may then hold. */
    int64_t unit;              /* Of the times, in nanoseconds. */
    int64_t millisecond;       /* The one that times were last in. */
    struct slot milliseconds;  /* " 12.345" */
    char triples[THOUSAND][4]; /* Three digits, and how many of them end a time: none for 000. */
    size_t least_tail;
    struct link_types links;
    struct name *instants; /* Their values need no definition, so they are written in full. */
    size_t instant_capacity;
    struct arena arena;
};

static const struct slot blank = {" ", 1};

static void *paje_open(struct writing *writing)
{
    struct paje *paje = mem_zeroed(1, sizeof *paje);
    paje->output = writing->output;
    paje->extras = writing->settings->basic ? 0 : FLAG_SIZE | FLAG_MARK | FLAG_TASK;
    paje->unit = writing->defs->time_unit;
    paje->millisecond = -MILLION; /* No time is in it. */
    for (int i = 0; i < THOUSAND; i++)
        memcpy(paje->triples[i],
               (char[]){(char)('0' + i / 100), (char)('0' + i / 10 % 10), (char)('0' + i % 10), i ? 3 : 0},
               4);
    paje_defs_open(&paje->defs, writing);
    paje->field_mask = paje->defs.field_lines.count ? UINT32_MAX : 0;
    return paje;
}

static NEVER_INLINE void turn_millisecond(struct paje *paje, int64_t time)
{
    char text[64] = " ";
    char *end = put_seconds(text + 1, time) - 6;
    memcpy(paje->milliseconds.text, text, sizeof paje->milliseconds.text);
    paje->milliseconds.length = (uint8_t)(end - text);
    paje->millisecond = time - time % MILLION;
    /* Where a double no longer holds each nanosecond, pj_dump keeps times in order only if all are as
     * long. */
    paje->least_tail = time >> 52 ? 3 : 0;
}

/* Whole microseconds get six decimals, and so does any time in a unit below the second. */
static ALWAYS_INLINE char *put_time(struct paje *paje, char *at, int64_t time)
{
    if (UNLIKELY((uint64_t)(time - paje->millisecond) >= MILLION)) {
        if (paje->unit != BILLION)
            return put_in_unit(put_slot(at, &blank), time, paje->unit) - 3;
        turn_millisecond(paje, time);
    }
    uint32_t rest = (uint32_t)(time - paje->millisecond);
    const char *last = paje->triples[rest % THOUSAND];
    at = put_slot(at, &paje->milliseconds);
    memcpy(at, paje->triples[rest / THOUSAND], 4);
    memcpy(at + 3, last, 4);
    return at + 3 + ((uint8_t)last[3] | paje->least_tail);
}

static inline const struct paje_track *track_of(struct paje *paje, uint32_t id)
{
    if (LIKELY(id < paje->defs.track_capacity && paje->defs.tracks[id].container.length))
        return &paje->defs.tracks[id];
    return paje_define_track(&paje->defs, id);
}

/* `index` is as in the definitions' `values`. */
static inline const struct slot *value_of(struct paje *paje, const struct event *event, size_t index)
{
    if (index < paje->defs.value_capacity && paje->defs.values[index].length)
        return &paje->defs.values[index];
    return paje_define_value(&paje->defs, event);
}

static inline void end_line(struct paje *paje, char *at)
{
    *at = '\n';
    paje->output->at = at + 1;
}

/* As paje_read_fields(), and quick where there are none. */
static inline uint32_t line_with_fields(struct paje *paje, const struct event *event, enum event_kind kind,
                                        size_t taken)
{
    return UNLIKELY(event->attributes & paje->field_mask)
               ? paje_read_fields(&paje->defs, event->attributes, kind, taken)
               : 0;
}

static ALWAYS_INLINE char *put_line_id(char *at, uint32_t id)
{
    if (UNLIKELY(id >= 100))
        return put_small(at, id);
    *at = (char)('0' + id / 10);
    at += id >= 10;
    *at = (char)('0' + id % 10);
    return at + 1;
}

static void write_state(struct paje *paje, const struct event *event)
{
    const struct paje_track *track = track_of(paje, event->track);
    bool enters = event->kind == EVENT_ENTER;
    size_t index = enters ? (size_t)event->value + 1 : 0;
    const struct slot *value = value_of(paje, event, index);
    unsigned extras = enters ? event->flags & paje->extras : 0;
    uint32_t line = line_with_fields(paje, event, event->kind, 0);
    char *at =
        put_line_id(output_room(paje->output), line      ? line
                                               : !extras ? event->kind
                                                         : 20 + (extras & FLAG_TASK ? FLAG_TASK : extras));
    at = put_slot(put_slot(put_time(paje, at, event->time), &track->state), value) - 1;
    end_line(paje, line     ? paje_put_fields(&paje->defs, at)
                   : extras ? put_state_fields(at, event, &blank)
                            : at);
}

/*
 * Writes ENTERs and LEAVEs for as long as they need no definition and have no extra field. There is one path
 * for both, since which comes next cannot be predicted.
 */
static const struct event *write_plain_boundaries(struct paje *paje, const struct event *event,
                                                  const struct event *end)
{
    const struct paje_track *tracks = paje->defs.tracks;
    const struct slot *values = paje->defs.values;
    size_t track_count = paje->defs.track_capacity, value_count = paje->defs.value_capacity;
    uint32_t field_mask = paje->field_mask;
    char *at = paje->output->at, *full = paje->output->full;
    for (; event < end && event->kind <= EVENT_LEAVE; event++) {
        uint32_t kind = event->kind, index = (event->value + 1) & (kind - 1), track = event->track;
        if (UNLIKELY((event->flags | (event->attributes & field_mask)) || track >= track_count ||
                     index >= value_count || at >= full || !tracks[track].state.length ||
                     !values[index].length))
            break;
        *at = (char)('0' + kind);
        at = put_slot(put_slot(put_time(paje, at + 1, event->time), &tracks[track].state), &values[index]);
    }
    paje->output->at = at;
    return event;
}

static ALWAYS_INLINE char *start_sample(struct paje *paje, uint32_t line, const struct event *event,
                                        uint32_t id)
{
    const struct paje_track *track = track_of(paje, event->track);
    const struct container_type *owner = &paje->defs.container_types[track->container_type];
    const struct slot *type = LIKELY(id < owner->capacity && owner->types[id].length)
                                  ? &owner->types[id]
                                  : paje_define_type(&paje->defs, track->container_type, id);
    char *at = put_line_id(output_room(paje->output), line);
    return put_slot(put_slot(put_time(paje, at, event->time), &track->container), type);
}

/* One with a colour of its own gets a definition, unless pj_dump could take it for a number that has none. */
static struct name instant_name(struct paje *paje, const struct event *instant)
{
    uint32_t id = instant->value;
    GROW_TO(paje->instants, paje->instant_capacity, id);
    if (paje->instants[id].text)
        return paje->instants[id];
    char text[NAME_BUFFER + 4];
    const char *name = plain_value_name(&paje->defs.plain, id);
    bool defined = value_at(paje->defs.writing->defs, id)->own_colour && !isdigit((unsigned char)*name);
    char *end =
        defined ? put_slot(text, value_of(paje, instant, (size_t)id + 1)) - 1 : paje_put_name(text, name);
    size_t length = (size_t)(end - text);
    return paje->instants[id] = (struct name){arena_text(&paje->arena, text, length), length};
}

static NEVER_INLINE void write_instant(struct paje *paje, const struct event *event)
{
    track_of(paje, event->track); /* First, since a new container's fields take the place of the instant's. */
    size_t taken = event->value == NONE || !event->attributes
                       ? 0
                       : strlen(plain_value_name(&paje->defs.plain, event->value));
    uint32_t line =
        event->attributes ? paje_read_fields(&paje->defs, event->attributes, EVENT_INSTANT, taken) : 0;
    struct name name = event->value == NONE ? (struct name){0} : instant_name(paje, event);
    char *at = start_sample(paje, line ? line : 5, event, event->sample.type);
    at = name.text ? mempcpy(at, name.text, name.length)
                   : put_number(put_slot(at, &blank), event->sample.number);
    end_line(paje, line ? paje_put_fields(&paje->defs, at) : at);
}

static ALWAYS_INLINE void write_counter(struct paje *paje, const struct event *event)
{
    if (UNLIKELY(event->attributes))
        track_of(paje, event->track); /* First, as for an instant. */
    uint32_t line = line_with_fields(paje, event, EVENT_COUNTER, 0);
    char *at = put_slot(start_sample(paje, line ? line : 4, event, event->sample.type), &blank);
    at = put_number(at, event->sample.number);
    end_line(paje, line ? paje_put_fields(&paje->defs, at) : at);
}

static NEVER_INLINE void write_link(struct paje *paje, const struct event *link)
{
    track_of(paje, link->link.to); /* Before a pointer is taken, since this may move the tracks. */
    const struct paje_track *from = track_of(paje, link->track), *to = &paje->defs.tracks[link->link.to];
    const struct link_type *type = link_types_choose(&paje->links, &paje->defs, link);

    char tail[128];
    char *end = put_slot(put_slot(put_slot(tail, &type->value), &from->key), &to->key);
    size_t length = (size_t)(put_whole(end, link->link.serial) - tail);
    bool extra = link->flags & FLAG_SIZE & paje->extras, backward = link->link.duration < 0;
    extra = extra && !line_with_fields(paje, link, EVENT_RECEIVE, LINK_KEY_BYTES);
    int64_t earlier = link->time - (backward ? -link->link.duration : link->link.duration);
    char *at = output_room(paje->output);
    for (int half = 0; half < 2; half++) { /* The earlier half goes first. */
        bool start = half == backward;
        uint32_t line = line_with_fields(paje, link, start ? EVENT_SEND : EVENT_RECEIVE, LINK_KEY_BYTES);
        at = put_line_id(at, line ? line : !start ? 3 : extra ? 2 : 8);
        at = put_slot(put_time(paje, at, half ? type->latest : earlier), &type->type);
        at = put_slot(at, start ? &from->container : &to->container);
        at = (char *)memcpy(at, tail, 64) + length;
        if (line)
            at = paje_put_fields(&paje->defs, at);
        else if (start && extra)
            at = put_link_fields(at, link, &blank);
        *at++ = '\n';
    }
    paje->output->at = at;
}

static void note_last_start(struct paje_defs *defs, const struct event *events, size_t count)
{
    if (!container_is_declared(defs->writing->layout->containers))
        return;
    for (size_t i = 0; i < count; i++)
        defs->last_start = MAX(defs->last_start, events[i].kind == EVENT_LEAVE ? 0 : events[i].time);
}

/* With thousands of tracks, each one's names have left the cache since its last event. */
static void prefetch_tracks(const struct paje_defs *defs, const struct event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        prefetch(&defs->tracks[MIN(events[i].track, defs->track_capacity - 1)]);
}

static void paje_write(void *writer, const struct event *events, size_t count)
{
    struct paje *paje = writer;
    note_last_start(&paje->defs, events, count);
    if (paje->defs.track_capacity > MANY_TRACKS)
        prefetch_tracks(&paje->defs, events, count);
    for (const struct event *event = events, *end = count ? event + count : event; event != end; event++) {
        if (event->kind <= EVENT_LEAVE && (event = write_plain_boundaries(paje, event, end)) == end)
            break;
        if (event->kind <= EVENT_LEAVE)
            write_state(paje, event);
        else if (event->kind == EVENT_LINK)
            write_link(paje, event);
        else if (event->kind == EVENT_COUNTER)
            write_counter(paje, event);
        else if (event->kind == EVENT_INSTANT)
            write_instant(paje, event);
    }
}

/* Most events define nothing, and need not be written at all. */
static void paje_skip(void *writer, const struct event *events, size_t count)
{
    struct paje *paje = writer;
    const struct paje_defs *defs = &paje->defs;
    note_last_start(&paje->defs, events, count);
    for (const struct event *event = events, *end = event + count; event < end; event++) {
        uint32_t index = (event->value + 1) & -(uint32_t)(event->kind == EVENT_ENTER);
        bool defined = !event->attributes && event->track < defs->track_capacity &&
                       defs->tracks[event->track].container.length && index < defs->value_capacity &&
                       defs->values[index].length;
        if (LIKELY(defined && event->kind <= EVENT_LEAVE))
            continue;
        if (defined && event->kind == EVENT_LINK) {
            track_of(paje, event->link.to);
            link_types_choose(&paje->links, &paje->defs, event);
        } else {
            paje_write(writer, event, 1);
        }
    }
}

static void paje_snapshot(void *writer, struct snapshot *snapshot)
{
    struct paje *paje = writer;
    paje_defs_snapshot(&paje->defs, snapshot);
    link_types_snapshot(&paje->links, snapshot);
}

static void paje_close(void *writer)
{
    struct paje *paje = writer;
    paje_defs_close(&paje->defs);
    arena_free(&paje->arena);
    free(paje->instants);
    link_types_free(&paje->links);
    free(paje);
}

const struct writer paje_writer = {
    .name = "paje",
    .suffixes = {".paje", ".trace"},
    .comments = true,
    .open = paje_open,
    .write = paje_write,
    .close = paje_close,
    .skip = paje_skip,
    .snapshot = paje_snapshot,
};
