/* A folder with one CSV file for each kind of row. */
#include "common/write/row_walk.h"
#include "common/write/tables/waits.h"

enum sheet_id {
    CONTAINERS,
    STATES,
    LINKS,
    VARIABLES,
    EVENTS,
    WAITS, /* Only with --analyse. */
    SHEETS,
};

/* `ids` tell containers apart in a trace that gives one name to several. */
static const struct {
    const char *name, *header, *ids;
} sheet_specs[SHEETS] = {
    {"containers", "name,parent,type,start,end,rank", ",id,parent_id"},
    {"states", "container,type,name,start,end,duration,depth", ",container_id"},
    {"links", "type,name,from,to,start,end,duration,size,tag", ",from_id,to_id"},
    {"variables", "container,name,start,end,value", ",container_id"},
    {"events", "container,type,name,time", ",container_id"},
    {"waits", WAITS_HEADER, ",container_id"},
};

struct tables_options {
    bool gzip;
};

struct tables {
    struct writing *writing;
    const struct defs *defs;
    bool with_ids, with_attributes;
    struct sheet sheets[SHEETS];
    size_t sheet_count;
    struct name_cells names;
    struct row_walk walk;
    struct extras extras;
};

/* Each is followed by a comma. */
static inline char *put_span(char *at, int64_t start, int64_t end)
{
    return put_comma(put_seconds(put_comma(put_seconds(at, start)), end));
}

static inline char *put_id(struct tables *tables, char *at, uint32_t track)
{
    return UNLIKELY(tables->with_ids) ? put_whole(put_comma(at), layout_place(tables->writing->layout, track))
                                      : at;
}

static inline char *start_row(struct tables *tables, struct sheet *sheet, uint32_t track, uint32_t type)
{
    char *at = put_name(sheet, 0, sheet_start_row(sheet), container_cell(&tables->names, track));
    return put_name(sheet, 1, at, type_cell(&tables->names, type));
}

static void set_extras(struct tables *tables, struct sheet *sheet)
{
    for (struct attribute attribute; extras_next(&tables->extras, &attribute);)
        sheet_set(sheet, &tables->extras, &attribute);
}

/* `fields` are the flags of the event's own fields that have no fixed column. */
static inline void add_attributes(struct tables *tables, struct sheet *sheet, const struct event *event,
                                  unsigned fields)
{
    if (LIKELY(!event->attributes && !(event->flags & fields)) || !tables->with_attributes)
        return;
    extras_start(&tables->extras, event, fields);
    set_extras(tables, sheet);
}

static NEVER_INLINE void write_wait(struct tables *tables, const struct event *enter, int64_t end)
{
    struct sheet *sheet = &tables->sheets[WAITS];
    if (tables->with_attributes && extras_start_site(&tables->extras, enter))
        set_extras(tables, sheet);
    sheet_end_row(sheet, put_id(tables, put_wait(sheet, &tables->names, enter, end), enter->track));
}

static void write_state(void *writer, const struct event *enter, const struct event *leave, size_t depth)
{
    struct tables *tables = writer;
    struct sheet *sheet = &tables->sheets[STATES];
    add_attributes(tables, sheet, enter, FLAG_SIZE | FLAG_MARK | FLAG_TASK);
    add_attributes(tables, sheet, leave, 0);
    if (tables->with_attributes && extras_start_site(&tables->extras, enter))
        set_extras(tables, sheet);
    char *at = start_row(tables, sheet, leave->track, track_at(tables->defs, leave->track)->type);
    at = put_span(put_name(sheet, 2, at, value_cell(&tables->names, enter->value)), enter->time, leave->time);
    at = put_whole(put_comma(put_seconds(at, leave->time - enter->time)), depth);
    sheet_end_row(sheet, put_id(tables, at, leave->track));
    if (UNLIKELY(tables->sheet_count > WAITS) &&
        type_at(tables->defs, track_at(tables->defs, leave->track)->type)->role == TYPE_IS_WAITS)
        write_wait(tables, enter, leave->time);
}

static void write_link(void *writer, const struct event *link)
{
    struct tables *tables = writer;
    struct sheet *sheet = &tables->sheets[LINKS];
    add_attributes(tables, sheet, link, FLAG_MARK);
    char *at = sheet_start_row(sheet);
    at = put_name(sheet, 0, at, type_cell(&tables->names, value_at(tables->defs, link->value)->type));
    at = put_name(sheet, 1, at, value_cell(&tables->names, link->value));
    at = put_name(sheet, 2, at, container_cell(&tables->names, link->track));
    at = put_name(sheet, 3, at, container_cell(&tables->names, link->link.to));
    at = put_comma(put_seconds(put_span(at, link_start(link), link_end(link)), link->link.duration));
    at = put_comma(link->flags & FLAG_SIZE ? put_figure(sheet, 7, at, number_whole(link->link.size)) : at);
    at = link->flags & FLAG_TAG ? put_figure(sheet, 8, at, number_whole(link->link.tag)) : at;
    sheet_end_row(sheet, put_id(tables, put_id(tables, at, link->track), link->link.to));
}

static void write_variable(void *writer, const struct event *sample, int64_t end)
{
    struct tables *tables = writer;
    struct sheet *sheet = &tables->sheets[VARIABLES];
    add_attributes(tables, sheet, sample, 0);
    char *at = put_span(start_row(tables, sheet, sample->track, sample->sample.type), sample->time, end);
    sheet_end_row(sheet, put_id(tables, put_figure(sheet, 4, at, sample->sample.number), sample->track));
}

static void write_event(void *writer, const struct event *event)
{
    struct tables *tables = writer;
    struct sheet *sheet = &tables->sheets[EVENTS];
    add_attributes(tables, sheet, event, 0);
    char *at = start_row(tables, sheet, event->track, event->sample.type);
    at = event->value == NONE ? put_comma(put_figure(sheet, 2, at, event->sample.number))
                              : put_name(sheet, 2, at, value_cell(&tables->names, event->value));
    sheet_end_row(sheet, put_id(tables, put_seconds(at, event->time), event->track));
}

static void write_container(struct tables *tables, uint32_t id)
{
    struct sheet *sheet = &tables->sheets[CONTAINERS];
    const struct container *all = tables->writing->layout->containers, *container = &all[id];
    add_attributes(tables, sheet, &(struct event){.attributes = container->attributes}, 0);
    char *at = put_name(sheet, 0, sheet_start_row(sheet), name_cell(&tables->names, container->name));
    at = put_name(sheet, 1, at, name_cell(&tables->names, id ? all[container->parent].name : ""));
    at = put_span(put_name(sheet, 2, at, name_cell(&tables->names, container->type)), container->start,
                  shown_end(container));
    if (container->process != NONE)
        at = put_whole(at, process_at(tables->defs, container->process)->rank);
    if (tables->with_ids) {
        at = put_comma(put_whole(put_comma(at), id));
        at = id ? put_whole(at, container->parent) : at;
    }
    sheet_end_row(sheet, at);
}

static const struct row_writers table_writers = {write_state, write_link, write_variable, write_event, false};

static void tables_write(void *writer, const struct event *events, size_t count)
{
    struct tables *tables = writer;
    row_walk_add(&tables->walk, &table_writers, events, count);
    for (size_t i = 0; i < tables->sheet_count; i++)
        tables->writing->failed |= tables->sheets[i].output->error != 0;
}

static bool has_namesakes(const struct layout *layout)
{
    struct map names = {0};
    for (size_t i = 0; i < layout->count; i++)
        map_set(&names, key_of_text(0, layout->containers[i].name, strlen(layout->containers[i].name)), 0);
    bool found = names.count < layout->count;
    map_free(&names);
    return found;
}

static void *tables_open(struct writing *writing)
{
    const struct tables_options *options = writing->options;
    struct tables *tables = mem_zeroed(1, sizeof *tables);
    tables->writing = writing;
    tables->defs = tables->extras.defs = writing->defs;
    tables->names.layout = writing->layout;
    tables->walk = (struct row_walk){tables, .layout = writing->layout};
    tables->with_ids = has_namesakes(writing->layout);
    tables->sheet_count = writing->analysis ? SHEETS : WAITS;
    tables->with_attributes = !writing->settings->basic;
    for (size_t i = 0; i < tables->sheet_count; i++) {
        char *file = mem_printf("%s.csv%s", sheet_specs[i].name, options->gzip ? ".gz" : "");
        char *header = mem_printf("%s%s", sheet_specs[i].header, tables->with_ids ? sheet_specs[i].ids : "");
        sheet_open(&tables->sheets[i], writing, file, header);
        free(file);
        free(header);
    }
    return tables;
}

static void tables_close(void *writer)
{
    struct tables *tables = writer;
    row_walk_close(&tables->walk, &table_writers);
    for (uint32_t i = 0; i < tables->writing->layout->count; i++)
        write_container(tables, i);
    for (size_t i = 0; i < tables->sheet_count; i++)
        sheet_close(&tables->sheets[i]);
    extras_free(&tables->extras);
    name_cells_free(&tables->names);
    free(tables);
}

static const struct option_spec tables_option_specs[] = {
    {"gzip", 0, NULL, parse_flag, offsetof(struct tables_options, gzip),
     .help = "compress each table, as NAME.csv.gz"},
    {0},
};

const struct writer tables_writer = {
    .name = "tables",
    .folder = true,
    .needs = NEED_ATTRIBUTES | NEED_SITES,
    .options = tables_option_specs,
    .options_size = sizeof(struct tables_options),
    .open = tables_open,
    .write = tables_write,
    .close = tables_close,
};
