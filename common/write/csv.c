/* The rows that `pj_dump -u -l 9` prints for our Paje, each as soon as it is complete. */
#include "common/io/output.h"
#include "common/model/stacks.h"
#include "common/model/writer.h"
#include "common/write/fields.h"

/* ", NAME", with room to copy it in whole words. */
struct cell {
    const char *text;
    size_t length;
};

struct cells {
    struct cell *items;
    size_t capacity;
};

struct csv_track {
    struct cell name, type;
    struct slot key;
};

struct csv {
    struct writing *writing;
    struct output *output;
    bool extras;
    struct arena arena;
    struct csv_track *tracks;
    size_t track_capacity;
    struct cells types, values;
    struct stacks stacks;
    struct events samples; /* The last of each counter on each track, whose row ends with the next. */
    struct map sample_index;
    struct plain_names plain;
    struct attribute_list attributes;
    struct cell root;
};

enum {
    WORD = 32
};

static const struct slot comma = {", ", 2};

/*
 * A spreadsheet shows a text that starts with an apostrophe as it is, where it would run a formula. In many
 * languages it splits at semicolons, so a cell may also start after one.
 */
static char *put_text(char *at, const char *name)
{
    at = stpcpy(at, ", ");
    for (bool starts_cell = true; *name; name++) {
        if (starts_cell && strchr("=+-@", *name))
            *at++ = '\'';
        starts_cell = *name == ';' || (starts_cell && *name == ' ');
        *at++ = *name;
    }
    *at = 0;
    return at;
}

static struct cell make_cell(struct csv *csv, const char *name)
{
    char *text = arena_zeroed(&csv->arena, strlen(name) * 3 / 2 + 4 + WORD);
    return (struct cell){text, (size_t)(put_text(text, name) - text)};
}

static inline char *put_cell(char *at, struct cell cell)
{
    memcpy(at, cell.text, WORD);
    if (UNLIKELY(cell.length > WORD))
        memcpy(at, cell.text, cell.length);
    return at + cell.length;
}

static inline struct cell cell_of(struct csv *csv, struct cells *cells, uint32_t id)
{
    GROW_TO(cells->items, cells->capacity, id);
    if (UNLIKELY(!cells->items[id].text))
        cells->items[id] =
            make_cell(csv, (cells == &csv->types ? plain_type_name : plain_value_name)(&csv->plain, id));
    return cells->items[id];
}

static void add_track(struct csv *csv, uint32_t id)
{
    const struct defs *defs = csv->writing->defs;
    uint32_t container = layout_place(csv->writing->layout, id);
    csv->tracks[id] =
        (struct csv_track){make_cell(csv, plain_container_name(&csv->plain, container)),
                           cell_of(csv, &csv->types, track_at(defs, id)->type), key_part(defs, id)};
}

static inline const struct csv_track *track_of(struct csv *csv, uint32_t id)
{
    GROW_TO(csv->tracks, csv->track_capacity, id);
    if (UNLIKELY(!csv->tracks[id].name.text))
        add_track(csv, id);
    return &csv->tracks[id];
}

static inline char *put_times(char *at, int64_t start, int64_t end)
{
    at = put_seconds(put_slot(at, &comma), start);
    at = put_seconds(put_slot(at, &comma), end);
    return put_seconds(put_slot(at, &comma), end - start);
}

static inline void end_row(struct csv *csv, char *at)
{
    *at = '\n';
    csv->output->at = at + 1;
}

static void write_state(struct csv *csv, const struct event *leave)
{
    const struct event *enter = stacks_pop(&csv->stacks, leave);
    const struct csv_track *track = track_of(csv, leave->track);
    char *at = put_cell(put_cell(mempcpy(output_room(csv->output), "State", 5), track->name), track->type);
    at = put_slot(put_times(at, enter->time, leave->time), &comma);
    at = mempcpy(put_whole(at, csv->stacks.tracks[leave->track].count), ".000000000", 10);
    at = put_cell(at, cell_of(csv, &csv->values, enter->value));
    end_row(csv, UNLIKELY(enter->flags) && csv->extras ? put_state_fields(at, enter, &comma) : at);
}

static void write_link(struct csv *csv, const struct event *link)
{
    track_of(csv, link->link.to); /* Before a pointer is taken, since this may move the tracks. */
    const struct csv_track *from = track_of(csv, link->track), *to = &csv->tracks[link->link.to];
    struct cell type = cell_of(csv, &csv->types, value_at(csv->writing->defs, link->value)->type);
    char *at = put_cell(put_cell(mempcpy(output_room(csv->output), "Link", 4), csv->root), type);
    at = put_times(at, link_start(link), link_end(link));
    at = put_cell(put_cell(put_cell(at, cell_of(csv, &csv->values, link->value)), from->name), to->name);
    at = put_whole(put_slot(put_slot(put_slot(at, &comma), &from->key), &to->key), link->link.serial);
    end_row(csv, link->flags & FLAG_SIZE && csv->extras ? put_link_fields(at, link, &comma) : at);
}

/* With nine decimals, as pj_dump prints it, unless that would lose some of it. */
static char *put_value(char *at, struct number number)
{
    char *end = put_number(at, number);
    const char *point = NULL;
    if (number.form == NUMBER_REAL) {
        *end = 0;
        if (strpbrk(at, "en"))
            return end;
        point = strchr(at, '.');
    }
    if (!point)
        return mempcpy(end, ".000000000", 10);
    while (end - point <= 9)
        *end++ = '0';
    return end;
}

static void write_sample(struct csv *csv, const struct event *sample, int64_t end)
{
    char *at = put_cell(mempcpy(output_room(csv->output), "Variable", 8), track_of(csv, sample->track)->name);
    at = put_times(put_cell(at, cell_of(csv, &csv->types, sample->sample.type)), sample->time, end);
    end_row(csv, put_value(put_slot(at, &comma), sample->sample.number));
}

/* Of two samples at one time, pj_dump keeps the last. */
static void take_sample(struct csv *csv, const struct event *sample)
{
    struct key key = {sample->track, sample->sample.type, 0};
    struct map_slot *slot = map_slot(&csv->sample_index, key);
    if (slot->value == MAP_ABSENT) {
        track_of(csv, sample->track);
        map_fill(&csv->sample_index, slot, key, csv->samples.count);
        events_copy(&csv->samples, sample);
        return;
    }
    struct event *before = &csv->samples.items[slot->value];
    if (before->time != sample->time)
        write_sample(csv, before, sample->time);
    *before = *sample;
}

static void write_instant(struct csv *csv, const struct event *event)
{
    char fields[NAME_BUFFER];
    bool extra =
        event->attributes && csv->extras && instant_field(&csv->plain, event, &csv->attributes, fields);
    char *at = put_cell(mempcpy(output_room(csv->output), "Event", 5), track_of(csv, event->track)->name);
    at = put_seconds(put_slot(put_cell(at, cell_of(csv, &csv->types, event->sample.type)), &comma),
                     event->time);
    at = event->value == NONE ? put_number(put_slot(at, &comma), event->sample.number)
                              : put_cell(at, cell_of(csv, &csv->values, event->value));
    end_row(csv, extra ? put_text(at, fields) : at);
}

static void csv_write(void *writer, const struct event *events, size_t count)
{
    struct csv *csv = writer;
    for (size_t i = 0; i < count; i++) {
        const struct event *event = &events[i];
        if (event->kind == EVENT_ENTER)
            stacks_push(&csv->stacks, event);
        else if (event->kind == EVENT_LEAVE)
            write_state(csv, event);
        else if (event->kind == EVENT_LINK)
            write_link(csv, event);
        else if (event->kind == EVENT_COUNTER)
            take_sample(csv, event);
        else if (event->kind == EVENT_INSTANT)
            write_instant(csv, event);
    }
}

static void write_container(struct csv *csv, const char *parent, const struct container *container,
                            const char *name)
{
    char type[NAME_BUFFER];
    double start = (double)container->start / BILLION, end = (double)row_end(container) / BILLION;
    name_plain(type, container->type, strlen(container->type));
    csv->output->at = put_text(put_text(stpcpy(output_room(csv->output), "Container"), parent), type);
    output_printf(csv->output, ", %g, %g, %g", start, end, end - start);
    end_row(csv, put_text(output_room(csv->output), name));
}

static void *csv_open(struct writing *writing)
{
    struct csv *csv = mem_zeroed(1, sizeof *csv);
    csv->writing = writing;
    csv->output = writing->output;
    csv->extras = !writing->settings->basic;
    csv->plain = (struct plain_names){.defs = writing->defs, .layout = writing->layout};
    csv->root = make_cell(csv, plain_container_name(&csv->plain, 0));
    return csv;
}

static void csv_close(void *writer)
{
    struct csv *csv = writer;
    struct layout *layout = csv->writing->layout;
    for (size_t i = 0; i < csv->samples.count; i++) {
        const struct event *sample = &csv->samples.items[i];
        uint32_t container = layout_place(layout, sample->track);
        write_sample(csv, sample, row_end(&layout->containers[container]));
    }
    if (!layout->defs->own_tree)
        write_container(csv, "0", &(struct container){.type = "0", .track = NONE, .end = csv->writing->end},
                        "0");
    for (uint32_t i = 0; i < layout->count; i++)
        write_container(csv, i ? plain_container_name(&csv->plain, layout->containers[i].parent) : "0",
                        &layout->containers[i], plain_container_name(&csv->plain, i));
    plain_names_free(&csv->plain);
    attribute_list_free(&csv->attributes);
    stacks_free(&csv->stacks);
    events_free(&csv->samples);
    map_free(&csv->sample_index);
    arena_free(&csv->arena);
    free(csv->tracks);
    free(csv->types.items);
    free(csv->values.items);
    free(csv);
}

const struct writer csv_writer = {
    .name = "csv",
    .suffixes = {".csv"},
    .open = csv_open,
    .write = csv_write,
    .close = csv_close,
};
