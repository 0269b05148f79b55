#include "common/model/short_key.h"
#include "common/write/row_walk.h"
#include "common/write/rows/cells.h"

/* By id. A cell is made when it is first needed. */
struct cell_list {
    struct cell *items;
    size_t capacity;
};

struct row_track {
    struct cell name, type;
    struct slot key;
};

struct rows {
    struct writing *writing;
    const struct defs *defs;
    struct cells cells;
    uint32_t field_mask; /* All ones if attributes may hold fields that are to be shown. */
    struct row_track *tracks;
    size_t track_capacity;
    struct cell_list types, values, holders;
    struct row_walk walk;
    struct plain_names plain;
    struct plain_fields fields;
};

static const char *shown_container_name(struct rows *rows, uint32_t id)
{
    return rows->cells.style.verbatim ? rows->writing->layout->containers[id].name
                                      : plain_container_name(&rows->plain, id);
}

static NEVER_INLINE void add_cell(struct rows *rows, struct cell_list *list, uint32_t id)
{
    bool verbatim = rows->cells.style.verbatim;
    const char *name = list == &rows->holders ? shown_container_name(rows, id)
                       : list == &rows->types
                           ? (verbatim ? type_at(rows->defs, id)->name : plain_type_name(&rows->plain, id))
                       : verbatim ? value_at(rows->defs, id)->name
                                  : plain_value_name(&rows->plain, id);
    list->items[id] = cells_make(&rows->cells, name);
}

static inline struct cell cell_of(struct rows *rows, struct cell_list *list, uint32_t id)
{
    GROW_TO(list->items, list->capacity, id);
    if (UNLIKELY(!list->items[id].text))
        add_cell(rows, list, id);
    return list->items[id];
}

static void add_track(struct rows *rows, uint32_t id)
{
    uint32_t container = layout_place(rows->writing->layout, id);
    rows->tracks[id] = (struct row_track){cells_make(&rows->cells, shown_container_name(rows, container)),
                                          cell_of(rows, &rows->types, track_at(rows->defs, id)->type),
                                          key_part(rows->defs, id)};
}

static inline const struct row_track *track_of(struct rows *rows, uint32_t id)
{
    GROW_TO(rows->tracks, rows->track_capacity, id);
    if (UNLIKELY(!rows->tracks[id].name.text))
        add_track(rows, id);
    return &rows->tracks[id];
}

static inline bool is_wanted(const struct rows *rows, int64_t start, int64_t end)
{
    return end >= rows->cells.style.from && start <= rows->cells.style.to;
}

static ALWAYS_INLINE char *start_row(struct rows *rows, const char *kind, struct cell container,
                                     struct cell type)
{
    char *at = mempcpy(output_room(rows->cells.output), kind, strlen(kind));
    return put_cell(&rows->cells, put_cell(&rows->cells, at, container), type);
}

static inline void end_row(struct rows *rows, char *at)
{
    *at = '\n';
    rows->cells.output->at = at + 1;
}

/* Those of the list last read that belong to this half. */
static char *put_verbatim_fields(struct rows *rows, char *at, bool at_end)
{
    rows->fields.list.next = 0;
    for (struct attribute attribute; attribute_list_next(&rows->fields.list, &attribute);)
        if (attribute.at_end == at_end && is_field(rows->defs, attribute.key))
            at = put_text(&rows->cells, at, attribute.text, attribute.length);
    return at;
}

/* The arguments are as for plain_fields_read(). */
static NEVER_INLINE char *put_fields(struct rows *rows, char *at, uint32_t attributes, enum event_kind kind,
                                     size_t taken)
{
    if (rows->cells.style.verbatim) {
        attribute_store_get(rows->defs->attributes, attributes, &rows->fields.list);
        return put_verbatim_fields(rows, at, false);
    }
    for (size_t i = 0, count = plain_fields_read(&rows->fields, rows->defs, attributes, kind, taken);
         i < count; i++)
        at = put_text(&rows->cells, at, rows->fields.texts[i], strlen(rows->fields.texts[i]));
    return at;
}

/* `end` is the event that ends the row. */
static inline void write_state(void *writer, const struct event *enter, const struct event *end, size_t depth)
{
    struct rows *rows = writer;
    struct cells *cells = &rows->cells;
    if (!is_wanted(rows, enter->time, end->time))
        return;
    const struct row_track *track = track_of(rows, enter->track);
    char *at = put_times(cells, start_row(rows, "State", track->name, track->type), enter->time, end->time);
    at = put_cell(cells, put_whole(put_slot(at, &comma), depth), cells->zeros);
    at = put_cell(cells, at, cell_of(rows, &rows->values, enter->value));
    if (UNLIKELY(enter->attributes & rows->field_mask))
        at = put_fields(rows, at, enter->attributes, EVENT_ENTER, 0);
    else if (UNLIKELY(enter->flags) && cells->style.extras)
        at = put_state_fields(at, enter, &comma);
    if (UNLIKELY(end->attributes & rows->field_mask))
        at = put_fields(rows, at, end->attributes, EVENT_LEAVE, 0);
    end_row(rows, at);
}

/* What the attributes of a link tell, with NEED_VERBATIM. */
struct link_facts {
    struct attribute key;
    uint64_t lines[2]; /* Of its start and its end. */
    bool fields;
};

static struct link_facts read_link_facts(struct rows *rows, const struct event *link)
{
    struct link_facts facts = {0};
    attribute_store_get(rows->defs->attributes, link->attributes, &rows->fields.list);
    for (struct attribute attribute; attribute_list_next(&rows->fields.list, &attribute);) {
        if (attribute.key == KEY_LINK_KEY)
            facts.key = attribute;
        else if (attribute.key == KEY_LINE)
            facts.lines[attribute.at_end] = attribute.number.whole;
        else
            facts.fields |= is_field(rows->defs, attribute.key);
    }
    return facts;
}

/* pj_dump prints first those of the half that comes first in the file. */
static char *put_fields_of_halves(struct rows *rows, char *at, const struct event *link,
                                  const struct link_facts *facts)
{
    bool verbatim = rows->cells.style.verbatim;
    bool end_first = verbatim ? facts->lines[1] < facts->lines[0] : link->link.duration < 0;
    for (int half = 0; half < 2; half++) {
        bool at_end = half != end_first;
        at = verbatim ? put_verbatim_fields(rows, at, at_end)
                      : put_fields(rows, at, link->attributes, at_end ? EVENT_RECEIVE : EVENT_SEND,
                                   LINK_KEY_BYTES);
    }
    return at;
}

static void write_link(void *writer, const struct event *link)
{
    struct rows *rows = writer;
    struct cells *cells = &rows->cells;
    if (!is_wanted(rows, MIN(link_start(link), link_end(link)), link->time))
        return;
    track_of(rows, link->link.to); /* Before a pointer is taken, since this may move the tracks. */
    const struct row_track *from = track_of(rows, link->track), *to = &rows->tracks[link->link.to];
    bool verbatim = cells->style.verbatim;
    struct link_facts facts = {0};
    if (link->attributes & (verbatim ? UINT32_MAX : rows->field_mask))
        facts = read_link_facts(rows, link);
    char *at =
        start_row(rows, "Link", cell_of(rows, &rows->holders, layout_holder(rows->writing->layout, link)),
                  cell_of(rows, &rows->types, value_at(rows->defs, link->value)->type));
    at = put_cell(cells, put_times(cells, at, link_start(link), link_end(link)),
                  cell_of(rows, &rows->values, link->value));
    at = put_cell(cells, put_cell(cells, at, from->name), to->name);
    if (facts.key.text)
        at = put_text(cells, at, facts.key.text, facts.key.length);
    else if (verbatim)
        at = short_key_unpack(put_slot(at, &comma), link->link.serial);
    else
        at = put_whole(put_slot(put_slot(put_slot(at, &comma), &from->key), &to->key), link->link.serial);
    if (cells->style.extras && facts.fields)
        at = put_fields_of_halves(rows, at, link, &facts);
    else if (cells->style.extras && link->flags & FLAG_SIZE)
        at = put_link_fields(at, link, &comma);
    end_row(rows, at);
}

static void write_sample(void *writer, const struct event *sample, int64_t end)
{
    struct rows *rows = writer;
    if (!is_wanted(rows, sample->time, end))
        return;
    char *at = start_row(rows, "Variable", track_of(rows, sample->track)->name,
                         cell_of(rows, &rows->types, sample->sample.type));
    at = put_value(&rows->cells, put_times(&rows->cells, at, sample->time, end), sample->sample.number);
    end_row(rows, sample->attributes & rows->field_mask
                      ? put_fields(rows, at, sample->attributes, EVENT_COUNTER, 0)
                      : at);
}

static void write_instant(void *writer, const struct event *event)
{
    struct rows *rows = writer;
    struct cells *cells = &rows->cells;
    if (!is_wanted(rows, event->time, event->time))
        return;
    char *at = start_row(rows, "Event", track_of(rows, event->track)->name,
                         cell_of(rows, &rows->types, event->sample.type));
    at = put_time(cells, at, event->time);
    at = event->value == NONE ? put_number(put_slot(at, &comma), event->sample.number)
                              : put_cell(cells, at, cell_of(rows, &rows->values, event->value));
    if (event->attributes && cells->style.extras) {
        bool named = event->value != NONE && !cells->style.verbatim;
        at = put_fields(rows, at, event->attributes, EVENT_INSTANT,
                        named ? strlen(plain_value_name(&rows->plain, event->value)) : 0);
    }
    end_row(rows, at);
}

/* Of two samples at one time, pj_dump keeps the value of the last and the fields of the first. */
static const struct row_writers row_writers = {write_state, write_link, write_sample, write_instant,
                                               .first_attributes = true};

void rows_write(void *writer, const struct event *events, size_t count)
{
    row_walk_add(&((struct rows *)writer)->walk, &row_writers, events, count);
}

/* While an index is made, the run follows the open states. Only rows with fields need to do so again. */
static bool borrows_open_states(const struct rows *rows)
{
    return rows->writing->open_states && !rows->field_mask;
}

/* Only a new track or a field that is too long affects later output, so most rows need not be made. */
void rows_skip(void *writer, const struct event *events, size_t count)
{
    struct rows *rows = writer;
    if (rows->field_mask) {
        rows_write(writer, events, count);
        return;
    }
    bool follows = !borrows_open_states(rows);
    for (const struct event *event = events, *end = event + count; event < end; event++) {
        bool known = event->track < rows->track_capacity && rows->tracks[event->track].name.text;
        if (follows)
            state_stack_follow(open_states_of(&rows->walk.states, event->track), event);
        if (LIKELY(event->kind <= EVENT_LEAVE)) {
            if (UNLIKELY(!known) && event->kind == EVENT_LEAVE)
                track_of(rows, event->track);
        } else if (known && event->kind == EVENT_LINK) {
            track_of(rows, event->link.to);
        } else if (known && event->kind == EVENT_COUNTER) {
            *last_sample_of(&rows->walk.samples, event) = *event;
        } else {
            rows_write(writer, event, 1);
        }
    }
}

void rows_snapshot(void *writer, struct snapshot *snapshot)
{
    struct rows *rows = writer;
    open_states_snapshot(borrows_open_states(rows) ? rows->writing->open_states : &rows->walk.states,
                         rows->defs->attributes, snapshot);
    events_snapshot(&rows->walk.samples.events, rows->defs->attributes, snapshot);
    snapshot_map(snapshot, &rows->walk.samples.index);
    SNAPSHOT(snapshot, rows->fields.shortened);
}

static void write_container(struct rows *rows, const char *parent, const struct container *container,
                            const char *name)
{
    struct cells *cells = &rows->cells;
    char plain[NAME_BUFFER];
    name_plain(plain, container->type, strlen(container->type));
    const char *type = cells->style.verbatim ? container->type : plain;
    double start = is_container_zero(container) ? 0 : cells_shown_time(cells, container->start);
    double end = cells_shown_time(cells, shown_end(container));
    char *at = put_text(cells, stpcpy(output_room(cells->output), "Container"), parent, strlen(parent));
    cells->output->at = put_text(cells, at, type, strlen(type));
    output_printf(cells->output, ", %g, %g, %g", start, end, end - start);
    at = put_text(cells, output_room(cells->output), name, strlen(name));
    end_row(rows, container->attributes & rows->field_mask
                      ? put_fields(rows, at, container->attributes, EVENT_TOUCH, strlen(name))
                      : at);
}

struct rows *rows_open(struct writing *writing, struct row_style style)
{
    struct rows *rows = mem_zeroed(1, sizeof *rows);
    rows->writing = writing;
    rows->defs = writing->defs;
    rows->field_mask = style.extras && writing->defs->field_lists.count ? UINT32_MAX : 0;
    rows->plain = (struct plain_names){.defs = writing->defs, .layout = writing->layout};
    rows->walk = (struct row_walk){rows, writing->layout, .flat = style.flat};
    cells_open(&rows->cells, writing, style);
    return rows;
}

void rows_close(void *writer)
{
    struct rows *rows = writer;
    struct layout *layout = rows->writing->layout;
    row_walk_close(&rows->walk, &row_writers);
    if (!is_container_zero(layout->containers))
        write_container(
            rows, "0",
            &(struct container){.type = "0", .track = NONE, .node = NONE, .end = rows->writing->end}, "0");
    for (uint32_t i = 0; i < layout->count; i++)
        write_container(rows, i ? shown_container_name(rows, layout->containers[i].parent) : "0",
                        &layout->containers[i], shown_container_name(rows, i));
    plain_names_free(&rows->plain);
    plain_fields_close(&rows->fields, rows->writing);
    arena_free(&rows->cells.arena);
    free(rows->tracks);
    free(rows->types.items);
    free(rows->values.items);
    free(rows->holders.items);
    free(rows);
}
