/*
 * Collects the global definitions. They come in any order, so references are followed afterwards. A version
 * of OTF2 may add fields only at a record's end: an older record is shorter, and the rest of a newer one is
 * unread.
 */
#include <errno.h>

#include "otf22paje/archive.h"
#include "otf22paje/records.h"

enum {
    LOCATION_GROUP_ACCELERATOR = 2,
    DOMAIN_SHARED_MEMORY = 1,
    GROUP_FLAG_GLOBAL_MEMBERS = 1,
    BASE_BINARY = 0,
    TIMING_BITS = 0xf0,
    TIMING_LAST = 0x20,
    TIMING_NEXT = 0x30,
    VALUE_BITS = 0x0f,
    VALUE_ABSOLUTE = 1,
};

/* Until OTF2 1.1 a region had one type in place of a role and a paradigm, and until 1.2 so had a group. */
enum {
    OLD_REGION_TASK = 20,
    OLD_REGION_FIRST_MPI = 22,
    OLD_REGION_LAST_MPI = 26,
    OLD_GROUP_FIRST_MPI = 4,
};

/* One definition. `values` are its first fields, as its kind lists them, and `rest` is what follows. */
struct definition {
    uint64_t values[8];
    struct fields *rest;
};

static uint32_t word(const struct definition *definition, unsigned field)
{
    return (uint32_t)definition->values[field];
}

static void on_clock(struct archive *archive, const struct definition *clock)
{
    archive->resolution = clock->values[0];
}

static void on_string(struct archive *archive, const struct definition *definition)
{
    const char *text = take_string(definition->rest);
    struct string *string = catalog_put(&archive->strings, word(definition, 0), sizeof *string);
    string->text = arena_text(&archive->arena, text, strlen(text));
}

/* Id, name, class, parent. */
static void on_node(struct archive *archive, const struct definition *definition)
{
    struct tree_node *node = catalog_put(&archive->nodes, word(definition, 0), sizeof *node);
    *node = (struct tree_node){word(definition, 0), word(definition, 1), word(definition, 2),
                               .parent_ref = word(definition, 3)};
}

static void on_domain(struct archive *archive, const struct definition *definition)
{
    struct tree_node *node = catalog_get(&archive->nodes, word(definition, 0));
    if (node && word(definition, 1) == DOMAIN_SHARED_MEMORY)
        node->shared_memory = true;
}

/* Id, name, type, node; since 3.0, the group that created it. */
static void on_location_group(struct archive *archive, const struct definition *definition)
{
    struct location_group *group = catalog_put(&archive->location_groups, word(definition, 0), sizeof *group);
    *group = (struct location_group){
        .id = word(definition, 0),
        .name_ref = word(definition, 1),
        .accelerator = word(definition, 2) == LOCATION_GROUP_ACCELERATOR,
        .node_ref = word(definition, 3),
        .creator_ref = fields_left(definition->rest) ? take_u32(definition->rest) : NONE,
        .process = NONE,
    };
}

/* Id, name, type, number of events, group. */
static void on_location(struct archive *archive, const struct definition *definition)
{
    uint64_t id = definition->values[0];
    if (id == UINT64_MAX)
        return;
    struct location *location = catalog_put(&archive->locations, id, sizeof *location);
    *location = (struct location){
        .id = id,
        .name_ref = word(definition, 1),
        .type = (uint8_t)word(definition, 2),
        .announces_events = definition->values[3] > 0,
        .group_ref = word(definition, 4),
        .track = NONE,
        .late_track = NONE,
    };
    archive->announces_events |= location->announces_events;
}

/* Location, name. Our own archives say with these what OTF2 has no word for. */
static void on_location_property(struct archive *archive, const struct definition *definition)
{
    struct location *location = catalog_get(&archive->locations, definition->values[0]);
    const char *name = archive_string(archive, word(definition, 1));
    if (location && !strcmp(name, "TOPAJE::WORKER"))
        location->is_worker = archive->has_workers = true;
    archive->defs->only_on_cpu |= !strcmp(name, "TOPAJE::ONLY_ON_CPU");
    archive->defs->activity_left_out |= !strcmp(name, "TOPAJE::ACTIVITY_LEFT_OUT");
}

/* Id, name, description, old type, file, two lines; since 1.1, a canonical name, the role and the paradigm.
 */
static void on_region(struct archive *archive, const struct definition *definition)
{
    struct region *region = catalog_put(&archive->regions, word(definition, 0), sizeof *region);
    uint32_t type = word(definition, 3);
    *region = (struct region){
        word(definition, 0),
        word(definition, 1),
        .kind = {type == OLD_REGION_TASK ? REGION_TASK : 0,
                 type >= OLD_REGION_FIRST_MPI && type <= OLD_REGION_LAST_MPI ? PARADIGM_MPI : 0},
        .description_ref = word(definition, 2),
        .file_ref = word(definition, 4),
        .first_line = word(definition, 5),
        .canonical_ref = word(definition, 1)};
    if (!fields_left(definition->rest))
        return;
    region->canonical_ref = take_u32(definition->rest);
    region->kind.role = take_byte(definition->rest);
    region->kind.paradigm = take_byte(definition->rest);
}

/* Id, region, source line, parent. */
static void on_context(struct archive *archive, const struct definition *definition)
{
    struct context *context = catalog_put(&archive->contexts, word(definition, 0), sizeof *context);
    *context = (struct context){word(definition, 1), word(definition, 3)};
}

static void take_group_type(struct group *group, uint32_t old_type, struct fields *rest)
{
    static const uint8_t types[] = {GROUP_UNKNOWN,    GROUP_LOCATIONS, GROUP_REGIONS,       GROUP_METRICS,
                                    GROUP_COMM_RANKS, GROUP_COMM_SELF, GROUP_COMM_LOCATIONS};
    if (fields_left(rest)) {
        group->type = take_byte(rest);
        group->paradigm = take_byte(rest);
        group->global_members = take_u32(rest) & GROUP_FLAG_GLOBAL_MEMBERS;
    } else if (old_type < COUNT_OF(types)) {
        group->type = types[old_type];
        group->paradigm = old_type >= OLD_GROUP_FIRST_MPI ? PARADIGM_MPI : 0;
    }
}

/* Id, name, old type, the members; since 1.2, the type, the paradigm and flags. */
static void on_group(struct archive *archive, const struct definition *definition)
{
    struct fields *rest = definition->rest;
    struct group group = {.member_count = take_count(rest)};
    group.members = arena_zeroed(&archive->arena, group.member_count * sizeof *group.members);
    for (uint32_t i = 0; i < group.member_count; i++)
        group.members[i] = take_u64(rest);
    take_group_type(&group, word(definition, 2), rest);
    if (rest->bad || group.type == GROUP_REGIONS || group.type == GROUP_METRICS)
        return;
    /* EZTrace gives one id to the list of all locations and to the world's group. */
    if (group.type == GROUP_COMM_LOCATIONS)
        archive->worlds[group.paradigm] = archive_keep(archive, &group, sizeof group);
    if (group.type != GROUP_COMM_LOCATIONS || !catalog_get(&archive->groups, word(definition, 0)))
        *(struct group *)catalog_put(&archive->groups, word(definition, 0), sizeof group) = group;
}

static void add_communicator(struct archive *archive, const struct definition *definition,
                             uint32_t other_group)
{
    struct communicator_record *record =
        catalog_put(&archive->communicators, word(definition, 0), sizeof *record);
    *record = (struct communicator_record){word(definition, 0), word(definition, 1), word(definition, 2),
                                           other_group};
}

/* Id, name, group. */
static void on_communicator(struct archive *archive, const struct definition *definition)
{
    add_communicator(archive, definition, NONE);
}

/* Id, name, two groups. */
static void on_inter_communicator(struct archive *archive, const struct definition *definition)
{
    add_communicator(archive, definition, word(definition, 3));
}

/* Id, name, communicator. */
static void on_window(struct archive *archive, const struct definition *definition)
{
    struct window *window = catalog_put(&archive->windows, word(definition, 0), sizeof *window);
    window->communicator_ref = word(definition, 2);
}

/* Id, name, description, source, mode, type of value, base, exponent. */
static void on_metric_member(struct archive *archive, const struct definition *definition)
{
    struct metric_member *member = catalog_put(&archive->metric_members, word(definition, 0), sizeof *member);
    uint32_t mode = word(definition, 4), timing = mode & TIMING_BITS;
    *member = (struct metric_member){
        .id = word(definition, 0),
        .name_ref = word(definition, 1),
        .looks_back = timing == TIMING_LAST,
        .is_amount =
            (timing == TIMING_LAST || timing == TIMING_NEXT) && (mode & VALUE_BITS) != VALUE_ABSOLUTE,
        .binary = word(definition, 6) == BASE_BINARY,
        .exponent = (int64_t)definition->values[7],
    };
}

/* Id, the members. */
static void on_metric_class(struct archive *archive, const struct definition *definition)
{
    struct metric class = {.count = take_byte(definition->rest)};
    class.member_refs = arena_zeroed(&archive->arena, class.count * sizeof *class.member_refs);
    for (unsigned i = 0; i < class.count; i++)
        class.member_refs[i] = take_u32(definition->rest);
    if (!definition->rest->bad)
        *(struct metric *)catalog_put(&archive->metrics, word(definition, 0), sizeof class) = class;
}

/* Id, class, recorder, kind of scope, scope. */
static void on_metric_instance(struct archive *archive, const struct definition *definition)
{
    struct metric *metric = catalog_put(&archive->metrics, word(definition, 0), sizeof *metric);
    *metric = (struct metric){
        .instance = true,
        .class_ref = word(definition, 1),
        .recorder_ref = definition->values[2],
        .scope = (uint8_t)word(definition, 3),
        .scope_ref = definition->values[4],
    };
}

static void on_parameter(struct archive *archive, const struct definition *definition)
{
    struct parameter *parameter = catalog_put(&archive->parameters, word(definition, 0), sizeof *parameter);
    parameter->name_ref = word(definition, 1);
}

static void on_attribute(struct archive *archive, const struct definition *definition)
{
    struct attribute_name *name = catalog_put(&archive->attributes, word(definition, 0), sizeof *name);
    *name = (struct attribute_name){word(definition, 0), .name_ref = word(definition, 1)};
}

/* In `fields`, b is a byte, and w and q are packed numbers of 32 and 64 bits. */
static const struct {
    const char *fields; /* NULL for a kind that is passed over. */
    void (*take)(struct archive *archive, const struct definition *definition);
    uint8_t named; /* Unless 0: the subject that the first field is an id of, and the second names. */
} kinds[KINDS] = {
    [5] = {"q", on_clock, 0},
    [10] = {"w", on_string, 0},
    [11] = {"ww", on_attribute, SUBJECT_ATTRIBUTE},
    [12] = {"wwww", on_node, 0},
    [13] = {"wwbw", on_location_group, SUBJECT_LOCATION_GROUP},
    [14] = {"qwbqw", on_location, SUBJECT_LOCATION},
    [15] = {"wwwbwww", on_region, SUBJECT_REGION},
    [18] = {"wwb", on_group, SUBJECT_GROUP},
    [19] = {"wwwbbbbq", on_metric_member, 0},
    [20] = {"w", on_metric_class, 0},
    [21] = {"wwqbq", on_metric_instance, 0},
    [22] = {"www", on_communicator, SUBJECT_COMMUNICATOR},
    [23] = {"ww", on_parameter, SUBJECT_PARAMETER},
    [24] = {"www", on_window, SUBJECT_WINDOW},
    [27] = {"wb", on_domain, 0},
    [29] = {"qw", on_location_property, 0},
    [33] = {"www", NULL, SUBJECT_SOURCE_LINE},
    [34] = {"wwww", on_context, 0},
    [36] = {"ww", NULL, SUBJECT_INTERRUPT},
    [38] = {"ww", NULL, SUBJECT_IO_FILE},
    [39] = {"ww", NULL, SUBJECT_IO_FILE}, /* A folder. */
    [40] = {"ww", NULL, SUBJECT_IO_HANDLE},
    [43] = {"wwww", on_inter_communicator, SUBJECT_COMMUNICATOR},
};

static void decode_definition(struct archive *archive, struct record *record)
{
    struct definition definition = {.rest = &record->fields};
    const char *fields = kinds[record->kind].fields;
    for (size_t i = 0; fields && fields[i]; i++)
        definition.values[i] = fields[i] == 'b' ? take_byte(definition.rest)
                                                : take_packed(definition.rest, fields[i] == 'w' ? 4 : 8);
    if (record->fields.bad)
        return;
    if (kinds[record->kind].take)
        kinds[record->kind].take(archive, &definition);
    enum subject subject = kinds[record->kind].named;
    if (subject && archive->reading->needs & NEED_ATTRIBUTES)
        attributes_note_name(archive, subject, definition.values[0], word(&definition, 1),
                             subject == SUBJECT_SOURCE_LINE ? word(&definition, 2) : 0);
}

void archive_read_definitions(struct archive *archive, const char *path)
{
    int64_t size = files_check(archive->reading->files, path);
    struct records records;
    if (size < 0)
        diagnostics_damage(archive->diagnostics,
                           "%s: %s; an archive is NAME.otf2, NAME.def and the folder NAME", path,
                           strerror(errno));
    if (size < 0 || !records_open(&records, archive->reading->files, path, (uint64_t)size,
                                  archive->anchor.definition_chunk, 2))
        return;
    for (struct record record; records_next(&records, &record);) {
        decode_definition(archive, &record);
        if (record.fields.bad)
            records_reject(&records, &record);
    }
    records_close(&records);
}
