#include "common/model/defs.h"

#include <string.h>

#include "common/model/colour.h"

/* What a key of the index stands for. The tracks' kinds come first. */
enum subject {
    SUBJECT_NODE = TRACK_NODE + 1,
    SUBJECT_PROCESS,
    SUBJECT_TYPE,
    SUBJECT_VALUE,
    SUBJECT_CONTAINER,
    SUBJECT_SITE,
    SUBJECT_KEY,
    SUBJECT_FIELD_LIST,
    SUBJECT_DECLARATION,
};

struct table_kind {
    const char *what;
    uint32_t limit;
    size_t size;
};

static const struct table_kind node_table = {"hosts or containers", LIMIT_TRACKS, sizeof(struct node)};
static const struct table_kind process_table = {"processes", LIMIT_TRACKS, sizeof(struct process)};
static const struct table_kind track_table = {"timelines", LIMIT_TRACKS, sizeof(struct track)};
static const struct table_kind type_table = {"types and counters", LIMIT_NAMES, sizeof(struct type)};
static const struct table_kind value_table = {"names", LIMIT_NAMES, sizeof(struct value)};
static const struct table_kind site_table = {"places in the source", LIMIT_NAMES, sizeof(struct site)};
static const struct table_kind key_table = {"names of attributes", LIMIT_NAMES, sizeof(struct attribute_key)};
static const struct table_kind field_list_table = {"lists of fields", LIMIT_NAMES, sizeof(struct field_list)};
static const struct table_kind declaration_table = {"types", LIMIT_NAMES, sizeof(struct declared_type)};

static uint64_t scope(unsigned subject, uint32_t within)
{
    return (uint64_t)subject << 32 | within;
}

/* Stores the id that the key has, or gets. True if it is new, and the caller is to fill it. */
static bool intern(struct defs *defs, struct table *table, const struct table_kind *kind, struct key key,
                   uint32_t *id)
{
    struct map_slot *slot = map_slot(&defs->index, key);
    *id = slot->value == MAP_ABSENT ? 0 : (uint32_t)slot->value;
    if (slot->value != MAP_ABSENT)
        return false;
    if (table->count == kind->limit) {
        diagnostics_refuse(defs->diagnostics, "the trace has more than %u %s, which is the limit",
                           kind->limit, kind->what);
        return false;
    }
    *id = table->count++;
    if (*id % TABLE_CHUNK == 0)
        table->chunks[*id / TABLE_CHUNK] = arena_zeroed(&defs->arena, TABLE_CHUNK * kind->size);
    map_fill(&defs->index, slot, key, *id);
    return true;
}

struct defs *defs_open(struct diagnostics *diagnostics, bool normalize_mpi)
{
    struct defs *defs = mem_zeroed(1, sizeof *defs);
    defs->ticks_per_second = 1e9;
    defs->root = NONE;
    defs->time_unit = 1000000000;
    defs->diagnostics = diagnostics;
    defs->normalize_mpi = normalize_mpi;
    defs->attributes = attribute_store_open();
    defs_site(defs, NULL, NULL, 0, NO_SITE);
    defs_type(defs, TYPE_STATE, "STATE");
    defs_type(defs, TYPE_LINK, "LINK");
    defs_link_value(defs, LINK_TYPE, "PTP", LINK_IS_MESSAGE, 0xffffff);
    defs_link_value(defs, LINK_TYPE, "RMA", LINK_IS_TRANSFER, 0x00e0ff);
    defs_link_value(defs, LINK_TYPE, "COPY", LINK_IS_LOCAL, 0x40ff40);
    defs_link_value(defs, LINK_TYPE, "TASK", LINK_IS_LOCAL, 0xffe000);
    defs_link_value(defs, LINK_TYPE, "FORK", LINK_IS_LOCAL, 0xff80ff);
    return defs;
}

void defs_close(struct defs *defs)
{
    if (!defs)
        return;
    attribute_store_close(defs->attributes);
    communicators_free(&defs->communicators);
    map_free(&defs->index);
    names_free(&defs->names);
    arena_free(&defs->arena);
    free(defs);
}

const char *defs_label(struct defs *defs, const char *text)
{
    size_t length = name_trim(&text);
    return length ? arena_text(&defs->arena, text, length) : NULL;
}

const char *defs_gpu_name(struct defs *defs, const char *stream, size_t length)
{
    return arena_text(&defs->arena, stream, length);
}

uint32_t defs_node(struct defs *defs, uint32_t parent, const char *name)
{
    uint32_t id;
    size_t length = name_trim(&name);
    if (intern(defs, &defs->nodes, &node_table, key_of_text(scope(SUBJECT_NODE, parent), name, length), &id))
        *node_at(defs, id) = (struct node){length ? defs_label(defs, name) : "?", parent, .track = NONE};
    return id;
}

uint32_t defs_container(struct defs *defs, uint64_t number, uint32_t parent, const char *type,
                        const char *name)
{
    uint32_t id;
    if (intern(defs, &defs->nodes, &node_table, (struct key){scope(SUBJECT_CONTAINER, 0), number, 0}, &id))
        *node_at(defs, id) = (struct node){arena_text(&defs->arena, name, strlen(name)), parent,
                                           arena_text(&defs->arena, type, strlen(type)), .track = NONE};
    return id;
}

uint32_t defs_process(struct defs *defs, uint32_t application, uint64_t rank)
{
    uint32_t id;
    struct key key = {scope(SUBJECT_PROCESS, application), rank, 0};
    if (intern(defs, &defs->processes, &process_table, key, &id))
        *process_at(defs, id) = (struct process){.rank = rank, .application = application, .host = NONE};
    return id;
}

static uint32_t add_track(struct defs *defs, struct track track)
{
    uint32_t id;
    struct key key = {scope(track.kind, track.process), track.number, scope(track.type, track.owner)};
    if (intern(defs, &defs->tracks, &track_table, key, &id)) {
        track.id = id;
        track.node = NONE;
        track.owner = track.owner == NONE ? id : track.owner;
        *track_at(defs, id) = track;
    }
    return id;
}

uint32_t defs_thread(struct defs *defs, uint32_t process, uint64_t number)
{
    return add_track(defs, (struct track){TRACK_THREAD, process, NONE, .number = number});
}

uint32_t defs_device(struct defs *defs, uint32_t process, uint64_t number)
{
    return add_track(defs, (struct track){TRACK_DEVICE, process, NONE, .number = number});
}

uint32_t defs_numbered_side_track(struct defs *defs, uint32_t timeline, uint32_t type, uint64_t number)
{
    return add_track(defs, (struct track){TRACK_SIDE, track_at(defs, timeline)->process, timeline,
                                          .type = type, .number = number});
}

uint32_t defs_side_track(struct defs *defs, uint32_t timeline, uint32_t type)
{
    return defs_numbered_side_track(defs, timeline, type, 0);
}

uint32_t defs_flush_track(struct defs *defs, uint32_t timeline)
{
    return defs_side_track(defs, timeline, defs_type(defs, TYPE_STATE, "FLUSH"));
}

uint32_t defs_flush_value(struct defs *defs)
{
    return defs_value(defs, defs_type(defs, TYPE_STATE, "FLUSH"), "buffer flush");
}

uint32_t defs_process_track(struct defs *defs, uint32_t process)
{
    return add_track(defs, (struct track){TRACK_PROCESS, process, .owner = NONE});
}

uint32_t defs_node_track(struct defs *defs, uint32_t node)
{
    return add_track(defs, (struct track){TRACK_NODE, NONE, .owner = node});
}

static uint32_t add_type(struct defs *defs, enum type_kind kind, const char *name, uint64_t number,
                         bool exact)
{
    uint32_t id;
    size_t length = exact ? strlen(name) : name_trim(&name);
    uint64_t among = scope(SUBJECT_TYPE, kind);
    struct key key = key_of_text(among, name, length);
    key.b += number;
    if (intern(defs, &defs->types, &type_table, key, &id)) {
        name = exact ? arena_text(&defs->arena, name, length) : names_add(&defs->names, among, name, length);
        *type_at(defs, id) = (struct type){kind, name, .colour = NONE};
    }
    return id;
}

uint32_t defs_numbered_type(struct defs *defs, enum type_kind kind, const char *name, uint64_t number)
{
    return add_type(defs, kind, name, number, false);
}

uint32_t defs_exact_type(struct defs *defs, enum type_kind kind, const char *name, uint64_t number)
{
    uint32_t id = add_type(defs, kind, name, number, true);
    type_at(defs, id)->exact_names = true;
    return id;
}

uint32_t defs_type(struct defs *defs, enum type_kind kind, const char *name)
{
    return defs_numbered_type(defs, kind, name, 0);
}

uint32_t defs_numbered_value(struct defs *defs, uint32_t type, const char *name, uint64_t number)
{
    size_t length = type_at(defs, type)->exact_names ? strlen(name) : name_trim(&name);
    const char *call = name;
    bool may_be_call = type_at(defs, type)->pmpi_calls || strncmp(name, "PMPI_", 5) != 0;
    size_t call_length = may_be_call ? name_mpi_call(&call, length) : 0;
    if (call_length && defs->normalize_mpi) {
        name = call;
        length = call_length;
    }
    uint32_t id;
    struct key key = key_of_text(scope(SUBJECT_VALUE, type), name, length);
    key.b += number;
    if (intern(defs, &defs->values, &value_table, key, &id)) {
        *value_at(defs, id) = (struct value){
            .name = arena_text(&defs->arena, name, length),
            .call = mpi_call_named(call_length ? name : ""),
            .type = type,
            .colour = call_length ? colour_of_mpi_call(call, call_length) : colour_of_name(name, length),
        };
        struct value *value = value_at(defs, id);
        value->meaning = meaning_by_name(value->name);
        if (call_length)
            meaning_set_mpi_call(&value->meaning);
    }
    return id;
}

uint32_t defs_value(struct defs *defs, uint32_t type, const char *name)
{
    return defs_numbered_value(defs, type, name, 0);
}

uint32_t defs_link_value(struct defs *defs, uint32_t type, const char *name, enum link_role role,
                         uint32_t colour)
{
    uint32_t known = defs->values.count, id = defs_value(defs, type, name);
    if (id == known) {
        value_at(defs, id)->role = role;
        value_at(defs, id)->colour = colour == NONE ? value_at(defs, id)->colour : colour;
    }
    return id;
}

static struct key site_key(const char *function, const char *file, uint32_t line, uint32_t caller)
{
    char *text = mem_printf("%u %zu %s%s", line, strlen(function), function, file);
    struct key key = key_of_text(scope(SUBJECT_SITE, caller), text, strlen(text));
    free(text);
    return key;
}

uint32_t defs_site(struct defs *defs, const char *function, const char *file, uint32_t line, uint32_t caller)
{
    function = function ? function : "";
    file = file ? file : "";
    uint32_t id;
    if (!intern(defs, &defs->sites, &site_table, site_key(function, file, line, caller), &id))
        return id;
    bool only_function = !*file && !line && caller == NO_SITE;
    uint32_t frame = only_function ? id : defs_site(defs, function, NULL, 0, NO_SITE);
    *site_at(defs, id) = (struct site){
        .function = only_function ? defs_label(defs, function) : site_at(defs, frame)->function,
        .file = defs_label(defs, file),
        .line = line,
        .caller = caller,
        .frame = frame,
    };
    return id;
}

uint32_t defs_key(struct defs *defs, const char *name, bool field)
{
    uint32_t id;
    size_t length = name_trim(&name);
    if (intern(defs, &defs->keys, &key_table, key_of_text(scope(SUBJECT_KEY, field), name, length), &id))
        *attribute_key_at(defs, id) = (struct attribute_key){arena_text(&defs->arena, name, length), field};
    return id;
}

uint32_t defs_field_list(struct defs *defs, enum event_kind kind, const uint32_t *keys, size_t count)
{
    uint64_t digest = kind;
    size_t size = 1;
    for (size_t i = 0; i < count; i++) {
        digest = field_digest(digest, keys[i]);
        size += strlen(attribute_key_at(defs, keys[i])->name) + 1;
    }
    uint32_t id;
    if (intern(defs, &defs->field_lists, &field_list_table,
               (struct key){scope(SUBJECT_FIELD_LIST, 0), digest, 0}, &id)) {
        char *at = arena_zeroed(&defs->arena, size);
        *field_list_at(defs, id) = (struct field_list){at, digest, (uint8_t)kind};
        for (size_t i = 0; i < count; i++)
            at = stpcpy(stpcpy(at, attribute_key_at(defs, keys[i])->name), "\n");
    }
    return id;
}

uint32_t defs_declared_type(struct defs *defs, uint64_t number, struct declared_type declaration)
{
    uint32_t id;
    if (intern(defs, &defs->declarations, &declaration_table,
               (struct key){scope(SUBJECT_DECLARATION, 0), number, 0}, &id)) {
        declaration.name = arena_text(&defs->arena, declaration.name, strlen(declaration.name));
        declaration.alias = arena_text(&defs->arena, declaration.alias, strlen(declaration.alias));
        *declared_type_at(defs, id) = declaration;
    }
    return id;
}
