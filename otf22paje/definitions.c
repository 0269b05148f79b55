/* Collects the global definitions. They come in any order, so references are followed afterwards. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "otf22paje/archive.h"
#include "otf22paje/chunks.h"

/* The library dictates the parameters of its callbacks. NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#if OTF2_VERSION_MAJOR >= 3
#define SINCE_3(parameter) , parameter
#else
#define SINCE_3(parameter)
#endif

static const struct flaw_kind flaw_no_clock = {.what = "archives with no clock resolution",
                                               .advice = "a tick is taken for a nanosecond"};

static OTF2_CallbackCode on_clock(void *user, uint64_t resolution, uint64_t offset,
                                  uint64_t length SINCE_3(uint64_t date))
{
    struct archive *archive = user;
    archive->resolution = resolution;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *user, OTF2_StringRef self, const char *text)
{
    struct archive *archive = user;
    struct string *string = catalog_put(&archive->strings, self, sizeof *string);
    string->text = arena_text(&archive->arena, text, strlen(text));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_node(void *user, OTF2_SystemTreeNodeRef self, OTF2_StringRef name,
                                 OTF2_StringRef class, OTF2_SystemTreeNodeRef parent)
{
    struct archive *archive = user;
    struct tree_node *node = catalog_put(&archive->nodes, self, sizeof *node);
    *node = (struct tree_node){.name_ref = name, .class_ref = class, .parent_ref = parent};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_domain(void *user, OTF2_SystemTreeNodeRef self, OTF2_SystemTreeDomain domain)
{
    struct archive *archive = user;
    struct tree_node *node = catalog_get(&archive->nodes, self);
    if (node && domain == OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY)
        node->shared_memory = true;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location_group(void *user, OTF2_LocationGroupRef self, OTF2_StringRef name,
                                           OTF2_LocationGroupType type,
                                           OTF2_SystemTreeNodeRef node SINCE_3(OTF2_LocationGroupRef creator))
{
    struct archive *archive = user;
    struct location_group *group = catalog_put(&archive->location_groups, self, sizeof *group);
    *group = (struct location_group){self, name, node, .creator_ref = NONE, .process = NONE};
#if OTF2_VERSION_MAJOR >= 3
    group->accelerator = type == OTF2_LOCATION_GROUP_TYPE_ACCELERATOR;
    group->creator_ref = creator;
#endif
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location(void *user, OTF2_LocationRef self, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events, OTF2_LocationGroupRef group)
{
    struct archive *archive = user;
    /* The library aborts when it is asked for this one. */
    if (self == OTF2_UNDEFINED_LOCATION)
        return OTF2_CALLBACK_SUCCESS;
    struct location *location = catalog_put(&archive->locations, self, sizeof *location);
    *location = (struct location){self, name, group, type, .announces_events = events > 0, .track = NONE};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_region(void *user, OTF2_RegionRef self, OTF2_StringRef name,
                                   OTF2_StringRef canonical_name, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm, OTF2_RegionFlag flags,
                                   OTF2_StringRef file, uint32_t first_line, uint32_t last_line)
{
    struct archive *archive = user;
    struct region *region = catalog_put(&archive->regions, self, sizeof *region);
    *region = (struct region){
        .id = self,
        .name_ref = name,
        .task = role == OTF2_REGION_ROLE_TASK,
        .mpi = paradigm == OTF2_PARADIGM_MPI,
    };
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_context(void *user, OTF2_CallingContextRef self, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef line, OTF2_CallingContextRef parent)
{
    struct archive *archive = user;
    struct context *context = catalog_put(&archive->contexts, self, sizeof *context);
    *context = (struct context){region, parent};
    return OTF2_CALLBACK_SUCCESS;
}

static void *keep(struct archive *archive, const void *items, size_t count, size_t size)
{
    return count ? memcpy(arena_zeroed(&archive->arena, count * size), items, count * size) : NULL;
}

static OTF2_CallbackCode on_group(void *user, OTF2_GroupRef self, OTF2_StringRef name, OTF2_GroupType type,
                                  OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t count,
                                  const uint64_t *members)
{
    struct archive *archive = user;
    if (type == OTF2_GROUP_TYPE_REGIONS || type == OTF2_GROUP_TYPE_METRIC)
        return OTF2_CALLBACK_SUCCESS;
    struct group group = {type, paradigm, flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS, count,
                          .members = keep(archive, members, count, sizeof *members)};
    /* EZTrace gives one id to the list of all locations and to the world's group. */
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
        archive->worlds[paradigm] = keep(archive, &group, 1, sizeof group);
    if (type != OTF2_GROUP_TYPE_COMM_LOCATIONS || !catalog_get(&archive->groups, self))
        *(struct group *)catalog_put(&archive->groups, self, sizeof group) = group;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_communicator(void *user, OTF2_CommRef self, OTF2_StringRef name,
                                         OTF2_GroupRef group,
                                         OTF2_CommRef parent SINCE_3(OTF2_CommFlag flags))
{
    struct archive *archive = user;
    struct communicator *communicator = catalog_put(&archive->communicators, self, sizeof *communicator);
    *communicator = (struct communicator){group, NONE};
    return OTF2_CALLBACK_SUCCESS;
}

#if OTF2_VERSION_MAJOR >= 3
static OTF2_CallbackCode on_inter_communicator(void *user, OTF2_CommRef self, OTF2_StringRef name,
                                               OTF2_GroupRef group, OTF2_GroupRef other_group,
                                               OTF2_CommRef parent, OTF2_CommFlag flags)
{
    struct archive *archive = user;
    struct communicator *communicator = catalog_put(&archive->communicators, self, sizeof *communicator);
    *communicator = (struct communicator){group, other_group};
    return OTF2_CALLBACK_SUCCESS;
}
#endif

static OTF2_CallbackCode on_window(void *user, OTF2_RmaWinRef self, OTF2_StringRef name,
                                   OTF2_CommRef communicator SINCE_3(OTF2_RmaWinFlag flags))
{
    struct archive *archive = user;
    struct window *window = catalog_put(&archive->windows, self, sizeof *window);
    window->communicator_ref = communicator;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric_member(void *user, OTF2_MetricMemberRef self, OTF2_StringRef name,
                                          OTF2_StringRef description, OTF2_MetricType source,
                                          OTF2_MetricMode mode, OTF2_Type type, OTF2_Base base,
                                          int64_t exponent, OTF2_StringRef unit)
{
    struct archive *archive = user;
    struct metric_member *member = catalog_put(&archive->metric_members, self, sizeof *member);
    *member = (struct metric_member){self, name, base == OTF2_BASE_BINARY, .exponent = exponent};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric_class(void *user, OTF2_MetricRef self, uint8_t count,
                                         const OTF2_MetricMemberRef *members,
                                         OTF2_MetricOccurrence occurrence, OTF2_RecorderKind recorder)
{
    struct archive *archive = user;
    struct metric *metric = catalog_put(&archive->metrics, self, sizeof *metric);
    *metric = (struct metric){.count = count, .member_refs = keep(archive, members, count, sizeof *members)};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric_instance(void *user, OTF2_MetricRef self, OTF2_MetricRef class,
                                            OTF2_LocationRef recorder, OTF2_MetricScope scope,
                                            uint64_t scope_ref)
{
    struct archive *archive = user;
    struct metric *metric = catalog_put(&archive->metrics, self, sizeof *metric);
    *metric = (struct metric){true, class, recorder, scope_ref, .scope = scope};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_parameter(void *user, OTF2_ParameterRef self, OTF2_StringRef name,
                                      OTF2_ParameterType type)
{
    struct archive *archive = user;
    struct parameter *parameter = catalog_put(&archive->parameters, self, sizeof *parameter);
    parameter->name_ref = name;
    return OTF2_CALLBACK_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters) */

static OTF2_GlobalDefReaderCallbacks *new_callbacks(void)
{
    OTF2_GlobalDefReaderCallbacks *table = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(table, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(table, on_string);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(table, on_node);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeDomainCallback(table, on_domain);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(table, on_location_group);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(table, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(table, on_region);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(table, on_context);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(table, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(table, on_communicator);
#if OTF2_VERSION_MAJOR >= 3
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(table, on_inter_communicator);
#endif
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(table, on_window);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(table, on_metric_member);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(table, on_metric_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(table, on_metric_instance);
    OTF2_GlobalDefReaderCallbacks_SetParameterCallback(table, on_parameter);
    return table;
}

static void decode(struct archive *archive, OTF2_Reader *library, const char *path, uint64_t records)
{
    OTF2_GlobalDefReader *reader = OTF2_Reader_GetGlobalDefReader(library);
    OTF2_GlobalDefReaderCallbacks *callbacks = new_callbacks();
    uint64_t done = 0;
    OTF2_ErrorCode code = OTF2_ERROR_FILE_CAN_NOT_OPEN;
    if (reader)
        code = OTF2_Reader_RegisterGlobalDefCallbacks(library, reader, callbacks, archive);
    if (code == OTF2_SUCCESS)
        code = OTF2_Reader_ReadGlobalDefinitions(library, reader, records, &done);
    if (code != OTF2_SUCCESS)
        diagnostics_damage(archive->diagnostics, "%s: definition %" PRIu64 ": %s", path, done + 1,
                           OTF2_Error_GetDescription(code));
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
}

static void read_file(struct archive *archive, const char *path)
{
    int64_t size = files_check(archive->reading->files, path);
    if (size < 0) {
        diagnostics_damage(archive->diagnostics,
                           "%s: %s; an archive is NAME.otf2, NAME.def and the folder NAME", path,
                           strerror(errno));
        return;
    }
    struct chunk_file file = {path,           CHUNK_GLOBAL_DEFINITIONS,
                              (uint64_t)size, archive->anchor.definition_chunk,
                              archive->chunk, archive->diagnostics};
    uint64_t records = chunk_count_definitions(&file);
    OTF2_Reader *library = records ? anchor_open_library(&archive->anchor, archive->diagnostics) : NULL;
    if (library) {
        decode(archive, library, path, records);
        OTF2_Reader_Close(library);
    }
}

const char *archive_string(const struct archive *archive, uint32_t ref)
{
    const struct string *string = catalog_get(&archive->strings, ref);
    return string ? string->text : "";
}

uint32_t archive_region_value(struct archive *archive, const struct region *region, uint32_t type)
{
    const char *name = archive_string(archive, region->name_ref);
    char *made = *name ? NULL : mem_printf("region %" PRIu32, region->id);
    uint32_t value = defs_value(archive->defs, type, made ? made : name);
    free(made);
    return value;
}

static void resolve_region(struct archive *archive, struct region *region)
{
    region->value = archive_region_value(archive, region, MAIN_TYPE);
    region->sample_value = NONE;
    if (archive->diagnostics->refusal)
        return;
    if (region->task)
        value_at(archive->defs, region->value)->task = true;
    if (region->mpi)
        value_at(archive->defs, region->value)->mpi = true;
}

struct region *archive_undefined_region(struct archive *archive, uint32_t ref)
{
    struct region *region = catalog_put(&archive->regions, ref, sizeof *region);
    *region = (struct region){.id = ref, .name_ref = NONE};
    resolve_region(archive, region);
    diagnostics_named_flaw(archive->diagnostics, &flaw_undefined, "region", 1);
    return region;
}

bool archive_read_definitions(struct archive *archive)
{
    char *path = mem_printf("%s.def", archive->anchor.stem);
    uint64_t damage = archive->diagnostics->damage_count;
    read_file(archive, path);
    if (!archive->locations.count && damage == archive->diagnostics->damage_count)
        diagnostics_damage(archive->diagnostics, "%s: the archive defines no location", path);
    free(path);
    if (!archive->locations.count)
        return false;

    if (archive->resolution && archive->resolution <= UINT64_C(1000000000000000000))
        archive->defs->ticks_per_second = (double)archive->resolution;
    else
        diagnostics_flaw(archive->diagnostics, &flaw_no_clock, 1);
    for (size_t i = 0; i < archive->regions.count; i++)
        resolve_region(archive, archive->regions.entries[i]);
    return true;
}

void archive_free(struct archive *archive)
{
    struct catalog *catalogs[] = {
        &archive->strings, &archive->nodes,          &archive->location_groups, &archive->locations,
        &archive->regions, &archive->contexts,       &archive->groups,          &archive->communicators,
        &archive->windows, &archive->metric_members, &archive->metrics,         &archive->parameters,
    };
    for (size_t i = 0; i < COUNT_OF(catalogs); i++)
        catalog_free(catalogs[i]);
    map_free(&archive->sides);
    arena_free(&archive->arena);
    anchor_free(&archive->anchor);
    free(archive->chunk);
}
