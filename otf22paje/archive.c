#include "otf22paje/archive.h"

#include <errno.h>
#include <inttypes.h>

static const struct flaw_kind flaw_no_clock = {.what = "archives with no clock resolution",
                                               .advice = "a tick is taken for a nanosecond"};
static const struct flaw_kind flaw_no_local_definitions = {
    .what = "locations with no .def file, where others have one",
    .advice = "their names, peers and times may be wrong"};

const char *archive_string(const struct archive *archive, uint32_t ref)
{
    const struct string *string = catalog_get(&archive->strings, ref);
    return string ? string->text : "";
}

char *archive_name(const struct archive *archive, uint32_t name_ref, const char *kind, uint32_t id)
{
    const char *name = archive_string(archive, name_ref);
    return *name ? mem_printf("%s", name) : mem_printf("%s %" PRIu32, kind, id);
}

void *archive_keep(struct archive *archive, const void *bytes, size_t size)
{
    return size ? memcpy(arena_zeroed(&archive->arena, size), bytes, size) : NULL;
}

char *archive_location_path(const struct archive *archive, const struct location *location,
                            const char *suffix)
{
    return mem_printf("%s/%" PRIu64 "%s", archive->anchor.stem, location->id, suffix);
}

uint32_t archive_region_value(struct archive *archive, const struct region *region, uint32_t type)
{
    char *name = archive_name(archive, region->name_ref, "region", region->id);
    uint32_t value = defs_value(archive->defs, type, name);
    free(name);
    return value;
}

static void resolve_region(struct archive *archive, struct region *region)
{
    uint32_t known = archive->defs->values.count;
    region->value = archive_region_value(archive, region, MAIN_TYPE);
    region->sample_value = NONE;
    if (archive->diagnostics->refusal)
        return;
    /* A kernel may have the name of the host's function that launches it, which stays work. */
    struct value *value = value_at(archive->defs, region->value);
    if (region->value == known || !region_is_of_gpu_library(region->kind))
        region_mean_on_thread(value, region->kind);
    region_mean_on_gpu(value, region->kind);
}

struct region *archive_undefined_region(struct archive *archive, uint32_t ref)
{
    struct region *region = catalog_get(&archive->undefined_regions, ref);
    if (region)
        return region;
    region = catalog_put(&archive->undefined_regions, ref, sizeof *region);
    *region = (struct region){.id = ref, .name_ref = NONE};
    resolve_region(archive, region);
    diagnostics_named_flaw(archive->diagnostics, &flaw_undefined, "region", 1);
    return region;
}

static bool find_locations(struct archive *archive)
{
    char *path = mem_printf("%s.def", archive->anchor.stem);
    uint64_t damage = archive->diagnostics->damage_count;
    archive_read_definitions(archive, path);
    if (!archive->locations.count && damage == archive->diagnostics->damage_count)
        diagnostics_damage(archive->diagnostics, "%s: the archive defines no location", path);
    free(path);
    return archive->locations.count > 0;
}

static bool find_some_events(struct archive *archive)
{
    const char *folder = archive->anchor.stem;
    bool found = false;
    if (!path_is_folder(folder)) {
        diagnostics_damage(archive->diagnostics, "%s: the folder of the events is missing", folder);
        return false;
    }
    for (size_t i = 0; i < archive->locations.count && !found; i++) {
        char *path = archive_location_path(archive, archive->locations.entries[i], ".evt");
        found = files_check(archive->reading->files, path) >= 0 || errno != ENOENT;
        free(path);
    }
    if (!found)
        diagnostics_damage(archive->diagnostics,
                           "%s: no location has its .evt file; were they left out of the copy, or gzipped?",
                           folder);
    return found;
}

bool archive_open(struct archive *archive, struct reading *reading)
{
    *archive =
        (struct archive){.reading = reading, .defs = reading->defs, .diagnostics = reading->diagnostics};
    if (!anchor_load(&archive->anchor, reading) || !find_locations(archive) || !find_some_events(archive))
        return false;
    if (archive->resolution && archive->resolution <= UINT64_C(1000000000000000000))
        archive->defs->ticks_per_second = (double)archive->resolution;
    else
        diagnostics_flaw(archive->diagnostics, &flaw_no_clock, 1);
    for (size_t i = 0; i < archive->regions.count; i++)
        resolve_region(archive, archive->regions.entries[i]);
    archive_resolve_groups(archive);
    archive_lay_out(archive);
    archive_define_communicators(archive);
    if (!archive->diagnostics->refusal)
        archive_resolve_metrics(archive);
    archive_resolve_attributes(archive);
    return !archive->diagnostics->refusal;
}

void archive_close(struct archive *archive)
{
    struct catalog *catalogs[] = {
        &archive->strings,        &archive->nodes,         &archive->location_groups,
        &archive->locations,      &archive->regions,       &archive->contexts,
        &archive->groups,         &archive->communicators, &archive->windows,
        &archive->metric_members, &archive->metrics,       &archive->parameters,
        &archive->attributes,     &archive->mappings,      &archive->undefined_regions,
    };
    struct map *maps[] = {&archive->names, &archive->mapping_numbers, &archive->counters};
    if (archive->some_have_local_definitions)
        diagnostics_flaw(archive->diagnostics, &flaw_no_local_definitions, archive->lack_local_definitions);
    for (size_t i = 0; i < archive->locations.count; i++)
        map_free(&((struct location *)archive->locations.entries[i])->sides);
    for (size_t i = 0; i < COUNT_OF(catalogs); i++)
        catalog_free(catalogs[i]);
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    attribute_list_free(&archive->list);
    arena_free(&archive->arena);
    anchor_free(&archive->anchor);
}
